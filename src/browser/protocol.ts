import type { Look } from '../content/css/look';

// What the server and the page in view/reader/ say to each other.

/** The name of the page's `Reader` on `window`. */
export const READER = '__ankimcpReader';
/** The `src` of a picture that is a screenshot, followed by its place in `regions`. */
export const DRAWN_PREFIX = 'drawn:';

export type Node = string | { name: string; attribs: Record<string, string>; look: Look; children: Node[] };

/** In pixels from the top left of the page. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The attributes of the elements around a card, which scripts set too. */
export type Surroundings = Record<'html' | 'body' | 'qa', Record<string, string>>;

/** A script of the side's own markup could not be loaded, or threw an error as it first ran. */
export type Mishap = 'is missing' | 'failed';

export interface Capture {
  tree: Node;
  /** What text cannot carry: drawings, and pictures with something laid over them. */
  regions: Region[];
  /** The side as its scripts left it, without them. */
  html: string;
  surroundings: Surroundings;
  mishap?: Mishap;
}

export interface Reader {
  /** Resolves when the side's scripts have run once. */
  show(html: string, classes: string, seed: number): Promise<void>;
  /** Lets some of the page's time pass, at once. */
  advance(milliseconds: number): Promise<void>;
  /** A `Capture`, as JSON. */
  capture(): string;
}
