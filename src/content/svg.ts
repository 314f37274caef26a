import { readFile } from 'node:fs/promises';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { packagePath, readPacked } from '../config/package';
import type { Bitmap } from './bitmap';

let loaded: Promise<Buffer> | undefined;

/** On white, with its longer side `side` pixels. Lettering is drawn in one Latin font. */
export async function drawSvg(bytes: Buffer, side: number): Promise<Bitmap> {
  const font = { fontBuffers: [await (loaded ??= load())] };
  const measured = new Resvg(bytes, { font });
  const mode = measured.width >= measured.height ? 'width' : 'height';
  measured.free();

  const drawing = new Resvg(bytes, { font, background: 'white', fitTo: { mode, value: side } });
  const picture = drawing.render();
  const bitmap = { width: picture.width, height: picture.height, data: picture.pixels };
  picture.free();
  drawing.free();
  return bitmap;
}

/** Starts the renderer, and gives its font. */
async function load(): Promise<Buffer> {
  await initWasm(await readPacked('svg.wasm'));
  return readFile(packagePath('dist', 'svg-font.woff2'));
}
