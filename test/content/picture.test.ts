import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { occlusionOf } from '../../src/content/occlusion';
import { overlayMasks, overlayOf } from '../../src/content/occlusion-overlay';
import { preparePicture } from '../../src/content/picture';
import { bluePng, colourAt, COLOURS, decoded } from '../support/pictures';

const { asked, other, blue } = COLOURS;

describe('a picture', () => {
  test('is scaled down, never up', async () => {
    expect(decoded(await preparePicture(bluePng(3000, 150)))).toMatchObject({ width: 1024, height: 51 });
    expect(decoded(await preparePicture(bluePng(30, 15)))).toMatchObject({ width: 30, height: 15 });
  });

  test.each([
    ['WebP', 'UklGRh4AAABXRUJQVlA4TBIAAAAvA0AAAA8Q87//8x8OJiCi/xE='],
    [
      'SVG',
      btoa(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><path d="M0 0h4v2H0z" fill="blue"/><path d="M0 0h1v1H0z" fill="red"/></svg>',
      ),
    ],
    ['GIF', 'R0lGODlhBAACAPAAAP8AAAAA/yH5BAAAAAAALAAAAAAEAAIAAAIDRI5RADs='],
  ])('can be %s', async (_, file) => {
    const picture = await preparePicture(Buffer.from(file, 'base64'));
    expect([colourAt(picture, 0, 0), colourAt(picture, 0.9, 0.9)]).toEqual(['ff0000', blue]);
  });

  test('is put on white where it is clear', async () => {
    const clear = PNG.sync.write(new PNG({ width: 2, height: 2 }));
    expect(colourAt(await preparePicture(clear), 0, 0)).toBe('ffffff');
  });

  test('is turned as the camera says', async () => {
    const whiteAbove = Buffer.alloc(32 * 16 * 4).fill(255, 0, 32 * 8 * 4);
    const turnRight = '457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000';
    const exifBuffer = Buffer.from(turnRight.replaceAll(' ', ''), 'hex');
    const photo = jpeg.encode({ width: 32, height: 16, data: whiteAbove, exifBuffer } as any, 100).data;
    const picture = await preparePicture(photo);
    expect(decoded(picture)).toMatchObject({ width: 16, height: 32 });
    expect([colourAt(picture, 0.1, 0.5), colourAt(picture, 0.9, 0.5)]).toEqual(['000000', 'ffffff']);
  });

  test('is refused with the reason', async () => {
    const huge = bluePng(1, 1);
    huge.writeUInt32BE(60_000_000, 16);
    await expect(preparePicture(huge)).rejects.toThrow('60000000 x 1 pixels');
    await expect(preparePicture(bluePng(9, 9).subarray(0, 45))).rejects.toThrow('damaged');
    await expect(preparePicture(Buffer.from('<svg width="1" <'))).rejects.toThrow('damaged');
  });
});

describe('masks', () => {
  const side = (kind: string, data: string) =>
    `<img src="logo.png"><div class="${kind}" ${data.replace(/(\w+)=/g, 'data-$1=')}></div>
     <div id="image-occlusion-container"><img src="map.png"></div>`;
  const box = 'shape=rect left=.5 top=.1 width=.4 height=.2';

  test.each([
    ['cloze', box, 0.7, 0.2, asked],
    ['cloze', box, 0.7, 0.4, blue],
    ['cloze-highlight', box, 0.7, 0.2, blue],
    ['cloze-highlight', box, 0.7, 0.1, asked],
    ['cloze-inactive', box, 0.7, 0.2, blue],
    ['cloze-inactive', `${box} occludeInactive=1`, 0.7, 0.2, other],
    ['cloze-inactive', `${box} occludeInactive=1 fill=#00ff00`, 0.7, 0.2, '00ff00'],
    ['cloze', `${box} angle=2500`, 0.45, 0.8, asked],
    ['cloze', 'shape=ellipse left=.2 top=.2 rx=.3 ry=.3', 0.75, 0.5, asked],
    ['cloze', 'shape=ellipse left=.2 top=.2 rx=.3 ry=.3', 0.22, 0.22, blue],
    ['cloze', 'shape=polygon left=.5 top=.5 points="0,0 .4,0 0,.4"', 0.6, 0.6, asked],
    ['cloze', 'shape=polygon left=.5 top=.5 points="0,0 .4,0 0,.4"', 0.1, 0.1, blue],
  ])('%s %s at %d, %d', async (kind, data, x, y, colour) => {
    const occlusion = occlusionOf(side(kind, data))!;
    expect(occlusion.picture).toBe('map.png');
    expect(colourAt(await preparePicture(bluePng(200, 100), occlusion.masks), x, y)).toBe(colour);
  });

  test('text is a label, not a mask', () => {
    const occlusion = occlusionOf(side('cloze', 'shape=text left=.1 top=.2 text=North'));
    expect(occlusion).toMatchObject({ masks: [], labels: [{ text: 'North', left: 0.1, top: 0.2 }] });
  });

  test('of the add-on Image Occlusion Enhanced are read from its SVG', async () => {
    const html = '<div id="io-overlay"><img src="q.svg"></div><div id="io-original"><img src="a.png"></div>';
    expect(overlayOf(html)).toEqual({ picture: 'a.png', maskFile: 'q.svg' });

    const svg = (shapes: string) =>
      `<svg width="200" height="100"><g><title>Masks</title>${shapes}</g></svg>`;
    const masks = overlayMasks(
      svg('<rect class="qshape" width="50" height="50"/><circle cx="150" cy="50" r="9"/>'),
    );
    const picture = await preparePicture(bluePng(200, 100), masks);
    expect([0.1, 0.5, 0.75].map((x) => colourAt(picture, x, 0.45))).toEqual([asked, blue, other]);
    expect(() => overlayMasks(svg('<path d="m0,0l9,9"/>'))).toThrow('free-form');
  });
});
