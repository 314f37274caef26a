import { clamp, round } from 'es-toolkit';
import { lettersOn } from './pdf-letters';
import { type Pdfium, withMemory } from './pdfium';
import type { PageLabel } from './types';

/** PDFium places things in whole pixels, so it is asked about a picture far larger than the page. */
const PIXELS_PER_POINT = 20;
/** In heights of the lettering. */
const WIDEST_SPACE = 1.1;
const LINE_GAP = 0.9;
const MARGIN = 0.2;
const MAX_WRAPPED_CHARACTERS = 24;

/** Text with its edges, in pixels from the top left. `size` is that of its largest letter. */
interface Piece {
  text: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
  size: number;
}

/** The pieces of text on a page, each in a box that covers it, in fractions of the page as it is shown. */
export function labelsOn(pdfium: Pdfium, page: number): PageLabel[] {
  const width = Math.round(pdfium.FPDF_GetPageWidthF(page) * PIXELS_PER_POINT);
  const height = Math.round(pdfium.FPDF_GetPageHeightF(page) * PIXELS_PER_POINT);
  const lines = joined(placedLetters(pdfium, page, width, height), continuesLine);
  return joined(lines, continuesLabel).flatMap(({ text, size, ...edges }) => {
    const fraction = (pixels: number, of: number): number => round(clamp(pixels / of, 0, 1), 3);
    const margin = size * MARGIN;
    const [left, top] = [fraction(edges.left - margin, width), fraction(edges.top - margin, height)];
    const box = {
      left,
      top,
      width: round(fraction(edges.right + margin, width) - left, 3),
      height: round(fraction(edges.bottom + margin, height) - top, 3),
    };
    const isLabel = /[\p{L}\p{N}]/u.test(text) && box.width > 0 && box.height > 0;
    return isLabel ? { text: text.replace(/\s+/g, ' ').trim(), ...box } : [];
  });
}

/** Each letter's text starts with the spaces and line ends that came before it. */
function placedLetters(pdfium: Pdfium, page: number, width: number, height: number): Piece[] {
  return withMemory(pdfium, 8, (at) => {
    // This allows for a page that is cropped or turned.
    const onPicture = (x: number, y: number): [number, number] => {
      pdfium.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, at, at + 4);
      return [pdfium.memory().readInt32LE(at), pdfium.memory().readInt32LE(at + 4)];
    };
    return lettersOn(pdfium, page).map(({ gap, text, box }) => {
      const [[x1, y1], [x2, y2]] = [onPicture(box.left, box.bottom), onPicture(box.right, box.top)];
      const [left, right] = [Math.min(x1, x2), Math.max(x1, x2)];
      const [top, bottom] = [Math.min(y1, y2), Math.max(y1, y2)];
      return { text: gap + text, left, top, right, bottom, size: Math.max(right - left, bottom - top) };
    });
  });
}

function joined(pieces: Piece[], continues: (before: Piece, next: Piece) => boolean): Piece[] {
  const wholes: Piece[] = [];
  for (const next of pieces) {
    const whole = wholes.at(-1);
    if (whole && continues(whole, next)) {
      whole.text += next.text;
      for (const key of ['left', 'top'] as const) whole[key] = Math.min(whole[key], next[key]);
      for (const key of ['right', 'bottom', 'size'] as const) whole[key] = Math.max(whole[key], next[key]);
    } else {
      wholes.push({ ...next });
    }
  }
  return wholes;
}

/** PDFium starts a line at a subscript too, and runs two labels together that stand side by side. */
function continuesLine(line: Piece, letter: Piece): boolean {
  const { across, down } = gapBetween(line, letter);
  if (letter.text.includes('\n') && down > 0) return false;
  return Math.max(across, down) <= Math.max(line.size, letter.size) * WIDEST_SPACE;
}

/** Such as "ventricle" under "Left". Masked apart, each would give the other away. */
function continuesLabel(label: Piece, line: Piece): boolean {
  const { across, down } = gapBetween(label, line);
  const isShort = [label, line].every(({ text }) => text.trim().length <= MAX_WRAPPED_CHARACTERS);
  return isShort && /^\s*[\p{Ll}(]/u.test(line.text) && across < 0 && down <= label.size * LINE_GAP;
}

/** Negative where they overlap. */
function gapBetween(a: Piece, b: Piece): { across: number; down: number } {
  return {
    across: Math.max(a.left, b.left) - Math.min(a.right, b.right),
    down: Math.max(a.top, b.top) - Math.min(a.bottom, b.bottom),
  };
}
