import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';

type Picture = { data: string; mimeType: string };

export const COLOURS = { blue: '0000ff', asked: 'ff8e8e', other: 'ffeba2' };

export function bluePng(width: number, height: number) {
  const png = new PNG({ width, height });
  png.data.fill(`${COLOURS.blue}ff`, 'hex');
  return PNG.sync.write(png, { filterType: 0 });
}

export function decoded({ data, mimeType }: Picture) {
  const bytes = Buffer.from(data, 'base64');
  return mimeType === 'image/png' ? PNG.sync.read(bytes) : jpeg.decode(bytes);
}

/** `rrggbb` at a point given in fractions of the picture. */
export function colourAt(picture: Picture, x: number, y: number) {
  const { width, height, data } = decoded(picture);
  const at = (Math.floor(y * height) * width + Math.floor(x * width)) * 4;
  return data.toString('hex', at, at + 3);
}
