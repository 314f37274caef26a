import type { Point } from './occlusion';

/** Four bytes a pixel: red, green, blue, opacity. */
export interface Bitmap {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** A copy that fits `maxSide`, on white. Each pixel is the mean of those it covers, so thin lines survive. */
export function shrink(source: Bitmap, maxSide: number): Bitmap {
  const scale = Math.min(1, maxSide / Math.max(source.width, source.height));
  const width = Math.max(1, Math.round(source.width * scale));
  const height = Math.max(1, Math.round(source.height * scale));
  const sums = new Float32Array(width * height * 4);
  const columns = Array.from({ length: source.width }, (_, x) => Math.floor((x * width) / source.width));
  for (let y = 0; y < source.height; y++) {
    const row = Math.floor((y * height) / source.height) * width;
    for (let x = 0; x < source.width; x++) {
      const from = (y * source.width + x) * 4;
      const to = (row + columns[x]!) * 4;
      const opacity = source.data[from + 3]! / 255;
      for (let colour = 0; colour < 3; colour++) {
        sums[to + colour]! += source.data[from + colour]! * opacity + 255 * (1 - opacity);
      }
      sums[to + 3]!++;
    }
  }
  const data = new Uint8ClampedArray(sums.length).fill(255);
  for (let at = 0; at < sums.length; at += 4) {
    for (let colour = 0; colour < 3; colour++) data[at + colour] = sums[at + colour]! / sums[at + 3]!;
  }
  return { width, height, data };
}

/** Turns a photo as its EXIF orientation (1 to 8) says, which is how Anki shows and masks it. */
export function upright(source: Bitmap, orientation: number): Bitmap {
  if (orientation === 1) return source;
  const isSideways = orientation >= 5;
  const flipsX = [2, 3, 6, 7].includes(orientation);
  const flipsY = [3, 4, 7, 8].includes(orientation);
  const [width, height] = isSideways ? [source.height, source.width] : [source.width, source.height];
  const data = new Uint8ClampedArray(source.data.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const across = flipsX ? width - 1 - x : x;
      const down = flipsY ? height - 1 - y : y;
      const from = (isSideways ? across * source.width + down : down * source.width + across) * 4;
      data.set(source.data.subarray(from, from + 4), (y * width + x) * 4);
    }
  }
  return { width, height, data };
}

/** Paints the inside of a polygon, row by row, in a `#rrggbb` colour. */
export function fillPolygon(bitmap: Bitmap, corners: Point[], colour: string): void {
  const rgb = Buffer.from(colour.slice(1), 'hex');
  const edges = edgesOf(corners);
  const heights = corners.map(([, y]) => y).sort((a, b) => a - b);
  const bottom = Math.min(bitmap.height, heights.at(-1) ?? 0);
  for (let y = Math.max(0, Math.floor(heights[0] ?? 0)); y < bottom; y++) {
    const middle = y + 0.5;
    const crossings = edges
      .filter(([[, y1], [, y2]]) => y1 <= middle !== y2 <= middle)
      .map(([[x1, y1], [x2, y2]]) => Math.round(x1 + ((middle - y1) * (x2 - x1)) / (y2 - y1)))
      .sort((a, b) => a - b);
    for (let index = 0; index < crossings.length; index += 2) {
      const end = Math.min(bitmap.width, crossings[index + 1] ?? 0);
      for (let x = Math.max(0, crossings[index] ?? 0); x < end; x++) {
        bitmap.data.set(rgb, (y * bitmap.width + x) * 4);
      }
    }
  }
}

export function strokePolygon(bitmap: Bitmap, corners: Point[], colour: string, thickness: number): void {
  for (const [[x1, y1], [x2, y2]] of edgesOf(corners)) {
    const scale = thickness / 2 / (Math.hypot(x2 - x1, y2 - y1) || 1);
    const [dx, dy] = [(y1 - y2) * scale, (x2 - x1) * scale];
    const band: Point[] = [
      [x1 + dx, y1 + dy],
      [x2 + dx, y2 + dy],
      [x2 - dx, y2 - dy],
      [x1 - dx, y1 - dy],
    ];
    fillPolygon(bitmap, band, colour);
  }
}

function edgesOf(corners: Point[]): [Point, Point][] {
  return corners.map((corner, index) => [corner, corners[(index + 1) % corners.length] ?? corner]);
}
