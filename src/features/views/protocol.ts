import { z } from 'zod';
import type { Occlusion } from '../../content/occlusion';

// What the page in view/ and the `study_view` tool say to each other.

export const sourceSchema = z.enum(['anki', 'store']);
export type Source = z.output<typeof sourceSchema>;

export const scopeShape = { deck_name: z.string().optional(), q: z.string().optional() };
const card = { source: sourceSchema, card: z.int() };

export const requestSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('decks') }),
  z.object({
    action: z.literal('next'),
    source: sourceSchema,
    ...scopeShape,
    skip: z.array(z.int()).default([]),
    /** A card to show in place of the queue's own first, as after an undo. */
    first: z.int().optional(),
  }),
  z.object({ action: z.literal('answer'), ...card, typed: z.string().default('') }),
  z.object({ action: z.literal('rate'), ...card, reps: z.int(), grade: z.literal([1, 2, 3, 4]) }),
  z.object({ action: z.literal('suspend'), ...card, suspended: z.boolean() }),
  z.object({ action: z.literal('flag'), card: z.int(), flag: z.int().min(0).max(7) }),
  z.object({ action: z.literal('undo'), changeId: z.string() }),
  z.object({ action: z.literal('media'), name: z.string(), offset: z.int().nonnegative() }),
]);

export type Request = z.output<typeof requestSchema>;
export type Action = Request['action'];
export type RequestFor<A extends Action> = Omit<Extract<Request, { action: A }>, 'action'>;
export type Scope = Pick<RequestFor<'next'>, 'source' | 'deck_name' | 'q'>;
export type Grade = RequestFor<'rate'>['grade'];

/** The store does not split its cards by kind. */
export type Remaining = { new: number; learning: number; review: number } | { due: number };

export type Sound = { file: string } | { speech: string; language?: string };

export interface Side {
  /** Untrusted. */
  html: string;
  /** What the assistant is told. */
  text: string;
  /** The classes that Anki puts around the card. */
  classes: string;
  /** Played in turn when the side appears. A `data-sound` in the HTML is a place in this list. */
  sounds: Sound[];
  /** How many of the sounds, from the first, only repeat the front's. */
  repeatedSounds?: number;
  occlusion?: Occlusion;
  /** Its template has a script, whose work the view cannot do. */
  scripted?: boolean;
}

export interface Question {
  id: number;
  deck: string;
  /** Sent back with the rating, so that a rating sent twice is recorded once. */
  reps: number;
  /** Absent in the store, which has no flags. */
  flag?: number;
  side: Side;
}

export interface DeckChoice {
  scope: Scope;
  remaining: Remaining;
}

export interface Replies {
  decks: { decks: DeckChoice[]; problems: string[] };
  next: { question: Question | null; remaining: Remaining };
  /** `intervals` run from Again to Easy. Old add-ons give none. */
  answer: { side: Side; intervals: string[] };
  /** `changeId` is given where the rating can be undone. */
  rate: { recorded: boolean; changeId?: string };
  suspend: object;
  flag: object;
  undo: { warning?: string };
  /** One piece of a file, in base64. `next` is the offset of the piece after it. */
  media: { mimeType: string; data: string; next?: number };
}
