// The masks of an image occlusion note, as its first field spells them. An edit rewrites only the numbers that
// it changes, so that what else Anki knows of a mask, such as its colour, its angle and its card, stays.

import { clamp } from 'es-toolkit';
import { type Box, type Point, readPoints } from '../../src/content/occlusion';

export interface Shape extends Box {
  kind: 'rect' | 'ellipse' | 'polygon';
  /** Of its card. */
  number: number;
  /** In turns, about its top left. */
  angle: number;
  /** A polygon's corners, in fractions of its box. */
  outline?: Point[];
}

export const SMALLEST_SIDE = 0.01;
const ANGLE_UNITS_PER_TURN = 10_000;
const MASK = /\{\{c(\d+)(?:,\d+)*::image-occlusion:(rect|ellipse|polygon):(.*?)\}\}(?:<br>)?/g;

export function shapesIn(field: string): Shape[] {
  return [...field.matchAll(MASK)].map(([, number, kind, text = '']) => {
    const values = new Map(text.split(':').map((pair) => pair.split('=') as [string, string]));
    const of = (name: string): number => Number(values.get(name)) || 0;
    const size =
      kind === 'polygon'
        ? polygonOf(readPoints(values.get('points') ?? ''))
        : kind === 'ellipse'
          ? { width: 2 * of('rx'), height: 2 * of('ry') }
          : { width: of('width'), height: of('height') };
    const angle = of('angle') / ANGLE_UNITS_PER_TURN;
    return {
      kind: kind as Shape['kind'],
      number: Number(number),
      left: of('left'),
      top: of('top'),
      angle,
      ...size,
    };
  });
}

function polygonOf(points: Point[]): Pick<Shape, 'width' | 'height' | 'outline'> {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return { width, height, outline: points.map(([x, y]) => [(x - left) / width, (y - top) / height]) };
}

/** A new mask hides as the others do: while another is asked, or only on its own card. */
export function withNewMask(field: string, box: Box, number: number): string {
  const hidesAll = shapesIn(field).length === 0 || field.includes(':oi=1');
  const sides = (['left', 'top', 'width', 'height'] as const).map((key) => `${key}=${box[key].toFixed(4)}`);
  const mask = `{{c${number}::image-occlusion:rect:${sides.join(':')}${hidesAll ? ':oi=1' : ''}}}`;
  return field && !field.endsWith('<br>') ? `${field}<br>${mask}` : field + mask;
}

export function withMaskAt(field: string, index: number, box: Box): string {
  const shape = shapesIn(field)[index];
  const { left, top, width, height } = box;
  const isResized = width !== shape?.width || height !== shape.height;
  const size = shape?.kind === 'ellipse' ? { rx: width / 2, ry: height / 2 } : { width, height };
  const values = Object.entries({ left, top, ...(isResized && size) }) as [string, number][];
  return rewritten(field, index, (mask) =>
    values.reduce(
      (text, [name, value]) => text.replace(new RegExp(`:${name}=[^:}]*`), `:${name}=${value.toFixed(4)}`),
      mask,
    ),
  );
}

export const withoutMask = (field: string, index: number): string => rewritten(field, index, () => '');

function rewritten(field: string, index: number, rewrite: (mask: string) => string): string {
  let at = 0;
  return field.replace(MASK, (mask) => (at++ === index ? rewrite(mask) : mask));
}

// Each of these keeps a box on the picture.

export function moved(box: Box, [x, y]: Point): Box {
  const within = (start: number, side: number): number => clamp(start, 0, Math.max(0, 1 - side));
  return { ...box, left: within(box.left + x, box.width), top: within(box.top + y, box.height) };
}

export function resized(box: Box, [x, y]: Point): Box {
  const within = (side: number, start: number): number => Math.max(SMALLEST_SIDE, Math.min(side, 1 - start));
  return { ...box, width: within(box.width + x, box.left), height: within(box.height + y, box.top) };
}

export function between(from: Point, to: Point): Box {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = [...from, ...to].map((value) => clamp(value, 0, 1));
  return {
    left: Math.min(x1, x2),
    top: Math.min(y1, y2),
    width: Math.abs(x2 - x1),
    height: Math.abs(y2 - y1),
  };
}
