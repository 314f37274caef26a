import { z } from 'zod';
import { LARGE, LONG, read, takes, write } from './action';
import { type Cards, ignored, numbers, strings } from './shapes';

export interface NoteEdit {
  id: number;
  fields: Record<string, string>;
}

const cardRow = z.object({
  id: z.number(),
  note: z.number(),
  ord: z.number(),
  reps: z.number(),
  /** Its place in the queue of new cards. Null once it is studied, and while it is lent to a filtered deck. */
  position: z.number().nullable(),
});
export type CardFacts = z.output<typeof cardRow>;

const marks = z.object({
  status: z.enum(['active', 'suspended', 'buried-sibling', 'buried-manually']),
  flag: z.number(),
});
export type Marks = z.output<typeof marks>;

export interface TypeChange {
  notes: number[];
  fromType: number;
  toType: number;
  /** For each field and template of the new type, the place of the old one that it takes over, or -1. */
  fields: number[];
  templates: number[];
  /** Written in the same transaction. */
  edits?: NoteEdit[];
}

/** Work on thousands of cards or notes at once. Null stands for an unknown id. */
export const bulkActions = {
  /** Fails on a link that has only AnkiConnect's actions, so that a plan can stop before it writes. */
  requireOwnActions: read(takes<{ job: string }>(), ignored, { sent: () => ({}) }),
  /** Null where the link cannot tell. */
  isFsrsOn: read(takes(), z.boolean().nullable()),
  /** Today, as `dayNumber` and `rolloverHour` give it. A fallback checks what it remembers against the review card `sample`. */
  studyDay: read(
    takes<{ sample: { cardId: number; due: number } }>(),
    z.object({ number: z.number().nullable(), rollover: z.number() }),
    { sent: () => ({}) },
  ),
  /** `lentQueue` is the queue of an active card in a filtered deck, where the link shows it. */
  cardMarks: read(takes<Cards>(), z.array(marks.extend({ lentQueue: z.number().nullish() }).nullable())),
  /** Of the cards that match, oldest first. */
  cardFacts: read(takes<{ query: string }>(), z.array(cardRow), LARGE),
  /** Fails on a link where `setPositions` would. */
  requirePositions: read(takes(), ignored),
  setPositions: write(takes<{ positions: [card: number, position: number][] }>(), ignored, LARGE),
  /** The cards with a blank front, by note. */
  emptyCards: read(
    takes(),
    z.array(z.object({ note: z.number(), cards: numbers, isAll: z.boolean() })),
    LARGE,
  ),
  tagsOfNotes: read(takes<{ notes: number[] }>(), z.array(strings.nullable())),
  updateNotes: write(takes<{ notes: NoteEdit[] }>(), ignored, LARGE),
  changeNoteType: write(takes<TypeChange>(), ignored, LONG),
};
