import type { Box } from '../../content/occlusion';
import type { Picture } from '../../content/picture';

export interface DocumentFile {
  /** After links. Its extension says what it is. */
  path: string;
  /** As the caller wrote it, quoted. */
  shown: string;
  /** Of subtitles that are not in UTF-8. */
  encoding?: string;
}

export interface PageText {
  text: string;
  /** What it says is in a picture, or in letters that cannot be read out. */
  scanned?: boolean;
}

/** A document of any format. Pages count from 1. */
export interface OpenDocument {
  pageCount: number;
  read(page: number): PageText;
  /** Only a PDF has it. */
  picture?(page: number): Promise<Picture>;
  close?(): void;
}

export interface Reading {
  pages?: string;
  pictures?: boolean;
  /** It stops before the page that would take the text past this. */
  textBytes: number;
}

export interface Excerpt {
  pageCount: number;
  hasPictures: boolean;
  pages: (PageText & { page: number; picture?: Picture })[];
  /** The pages that were asked for and did not fit. */
  rest: number[];
}

/** A piece of text on a page, and where it stands on the page's picture. */
export interface PageLabel extends Box {
  text: string;
}

export interface DrawnPage {
  bytes: Uint8Array;
  labels: PageLabel[];
}
