import type { Element } from 'domhandler';
import { DomUtils, parseDocument } from 'htmlparser2';

export const ASKED_COLOUR = '#ff8e8e';
export const OTHER_COLOUR = '#ffeba2';
const ELLIPSE_CORNERS = 64;
const ANGLE_UNITS_PER_TURN = 10_000;

export type Point = [x: number, y: number];

/** Fractions of the picture's width and height. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Mask {
  /** In fractions of the picture, before turning. `outlineOf` gives pixels. */
  corners: Point[];
  /** Radians, about the top left of the shape's bounding box. */
  angle: number;
  /** `#rrggbb`. A mask without one is only outlined: it shows the answer. */
  fill?: string;
}

/** Text that the author wrote on the picture. `size` is a fraction of the picture's height. */
export interface Label {
  text: string;
  left: number;
  top: number;
  size: number;
}

export interface Occlusion {
  /** The `src` of the picture, which Anki sends bare and masks with a script of its own. */
  picture: string;
  /** In drawing order. */
  masks: Mask[];
  labels: Label[];
}

/** What must be drawn on one rendered side of an image occlusion card; undefined for other cards. */
export function occlusionOf(sideHtml: string): Occlusion | undefined {
  if (!sideHtml.includes('data-shape')) return undefined;
  const document = parseDocument(sideHtml);
  const shapes = DomUtils.findAll((element) => 'data-shape' in element.attribs, document.children);
  const container = DomUtils.getElementById('image-occlusion-container', document) ?? document;
  const picture = DomUtils.getElementsByTagName('img', container)[0]?.attribs.src;
  if (!picture || shapes.length === 0) return undefined;

  const isLabel = (shape: Element): boolean => shape.attribs['data-shape'] === 'text';
  const isOther = (shape: Element): boolean => shape.attribs.class === 'cloze-inactive';
  const others = shapes.filter((shape) => isOther(shape) && shape.attribs['data-occludeinactive'] === '1');
  const drawn = [...others, ...shapes.filter((shape) => !isOther(shape))];
  return {
    picture,
    masks: drawn.filter((shape) => !isLabel(shape)).map(readMask),
    labels: shapes.filter(isLabel).map(readLabel),
  };
}

/** The first field of an image occlusion note that has one card for each box, and hides them all. */
export function occlusionField(boxes: Box[]): string {
  const deletions = boxes.map((box, index) => {
    const sides = (['left', 'top', 'width', 'height'] as const).map((key) => `${key}=${box[key].toFixed(4)}`);
    return `{{c${index + 1}::image-occlusion:rect:${sides.join(':')}:oi=1}}`;
  });
  return deletions.join('<br>');
}

export function rectangle({ left, top, width, height }: Box): Point[] {
  return [
    [left, top],
    [left + width, top],
    [left + width, top + height],
    [left, top + height],
  ];
}

export function ellipse({ left, top, width, height }: Box): Point[] {
  return Array.from({ length: ELLIPSE_CORNERS }, (_, index) => {
    const angle = (2 * Math.PI * index) / ELLIPSE_CORNERS;
    return [left + (width * (1 + Math.cos(angle))) / 2, top + (height * (1 + Math.sin(angle))) / 2];
  });
}

/** Reads `x,y x,y …`. */
export function readPoints(points: string): Point[] {
  const numbers = points
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  return numbers.flatMap((x, index): Point[] => (index % 2 ? [] : [[x, numbers[index + 1] ?? 0]]));
}

/** The mask's corners in the pixels of a picture of this size. */
export function outlineOf({ corners, angle }: Mask, width: number, height: number): Point[] {
  const points = corners.map(([x, y]): Point => [x * width, y * height]);
  const [left, top] = topLeftOf(points);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return points.map(([x, y]) => [
    left + (x - left) * cos - (y - top) * sin,
    top + (x - left) * sin + (y - top) * cos,
  ]);
}

function readMask(shape: Element): Mask {
  const angle = (2 * Math.PI * numberOf(shape, 'angle')) / ANGLE_UNITS_PER_TURN;
  return { corners: cornersOf(shape), angle, fill: fillOf(shape) };
}

function fillOf({ attribs }: Element): string | undefined {
  if (attribs.class === 'cloze-highlight') return undefined;
  if (attribs.class !== 'cloze-inactive') return ASKED_COLOUR;
  return /^#[\da-f]{6}$/i.exec(attribs['data-fill'] ?? '')?.[0] ?? OTHER_COLOUR;
}

function cornersOf(shape: Element): Point[] {
  const [left, top] = [numberOf(shape, 'left'), numberOf(shape, 'top')];
  switch (shape.attribs['data-shape']) {
    case 'ellipse':
      return ellipse({ left, top, width: 2 * numberOf(shape, 'rx'), height: 2 * numberOf(shape, 'ry') });
    case 'polygon': {
      // Moving a polygon changes its left and top, and leaves its points where they were first drawn.
      const points = readPoints(shape.attribs['data-points'] ?? '');
      const [firstLeft, firstTop] = topLeftOf(points);
      return points.map(([x, y]) => [x + left - firstLeft, y + top - firstTop]);
    }
    default:
      return rectangle({ left, top, width: numberOf(shape, 'width'), height: numberOf(shape, 'height') });
  }
}

function readLabel(shape: Element): Label {
  return {
    text: shape.attribs['data-text'] ?? '',
    left: numberOf(shape, 'left'),
    top: numberOf(shape, 'top'),
    size: (numberOf(shape, 'font-size') || 0.05) * (numberOf(shape, 'scale') || 1),
  };
}

function topLeftOf(points: Point[]): Point {
  return [Math.min(...points.map(([x]) => x)), Math.min(...points.map(([, y]) => y))];
}

function numberOf(shape: Element, name: string): number {
  return Number(shape.attribs[`data-${name}`]) || 0;
}
