import { z } from 'zod';
import { ADDS, LARGE, LONG, read, takes, write } from '../../actions/action';
import type { Preset } from '../../actions/deck-settings';
import type { NewNote } from '../../actions/notes';
import { type Cards, ignored, numbers, orMissing } from '../../actions/shapes';
import type { Review } from '../../actions/statistics';

const n = z.number();
const reviewRow = z
  .tuple([n, n, n, n, n, n, n, n, n])
  .transform(([id, , , ease, ivl, lastIvl, factor, time, type]): Review => {
    return { id, ease, ivl, lastIvl, factor, time, type };
  });

type Named = { modelName: string };
type Field = Named & { fieldName: string };

/** AnkiConnect's own actions, which only the fallbacks and Anki's adapter send. */
export const connectActions = {
  cardsModTime: read(takes<Cards>(), orMissing(z.object({ cardId: z.number(), mod: z.number() }))),
  /** Gives cards that an import has just brought back their deck, due value and flags. */
  placeCards: write(
    takes<{ cards: { id: number; deck: string; due: number; flags: number; isNew: boolean }[] }>(),
    ignored,
  ),
  // These three report failure as false.
  saveDeckConfig: write(takes<{ config: Preset }>(), z.boolean()),
  setDeckConfigId: write(takes<{ decks: string[]; configId: number }>(), z.boolean()),
  cloneDeckConfigId: write(
    takes<{ name: string; cloneFrom: number }>(),
    z.union([z.number(), z.literal(false)]),
  ),
  /** A filtered deck answers with itself, marked `dyn`. An unknown deck gives false. */
  getDeckConfig: read(
    takes<{ deck: string }>(),
    z.union([z.looseObject({ dyn: z.coerce.boolean().default(false) }), z.literal(false)]),
  ),
  exportPackage: read(takes<{ deck: string; path: string; includeSched: boolean }>(), z.boolean(), LONG),
  importPackage: write(takes<{ path: string }>(), z.boolean(), LONG),

  getMediaDirPath: read(takes(), z.string()),
  findAndReplaceInModels: write(takes<Named & { findText: string; replaceText: string }>(), ignored, LARGE),
  modelFieldSetFont: write(takes<Field & { font: unknown }>(), ignored, LARGE),
  modelFieldSetFontSize: write(takes<Field & { fontSize: unknown }>(), ignored, LARGE),
  modelFieldSetDescription: write(takes<Field & { description: unknown }>(), ignored, LARGE),
  addNote: write(takes<{ note: NewNote }>(), z.number(), ADDS),
  /** One refusal discards them all. */
  addNotes: write(takes<{ notes: NewNote[] }>(), numbers, { ...LARGE, ...ADDS }),
  updateNoteFields: write(takes<{ note: { id: number; fields: Record<string, string> } }>(), ignored),
  answerCards: write(takes<{ answers: { cardId: number; ease: number }[] }>(), z.array(z.boolean())),
  /** Only the cards now in exactly that deck. It creates a deck that it does not find. */
  cardReviews: read(takes<{ deck: string; startID: number }>(), z.array(reviewRow), LARGE),
  getNumCardsReviewedByDay: read(takes(), z.array(z.tuple([z.string(), n])), LARGE),
};
