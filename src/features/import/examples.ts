import { withoutEmphasis } from '../../content/visible-text/emphasis';
import { renderCards } from '../../content/template';
import { backOf, fieldText, frontOf } from '../../content/text';
import { shortened } from '../../toolkit';
import { unlessTooIntricate, watched } from '../../watchdog';
import { type Draft, namedFields } from './drafts';
import type { Outline } from '../../formats/lists/outline';

type Examples = NonNullable<Outline['examples']>;

export const MAX_EXAMPLES = 6;
const MAX_CHARACTERS = 300;

/** The first cards of these notes, as their templates show them. */
export function cardExamples(drafts: Draft[]): Examples {
  const first = drafts.slice(0, MAX_EXAMPLES);
  const read = (): Examples =>
    first
      .flatMap((draft) =>
        renderCards(draft.noteType, {
          fields: namedFields(draft),
          tags: draft.tags,
          deckName: draft.deck ?? '',
        }),
      )
      .slice(0, MAX_EXAMPLES)
      .map((card) => exampleOf([frontOf(card), backOf(card)].map(({ text }) => withoutEmphasis(text))));
  return unlessTooIntricate(() => watched(read)) ?? fieldExamples(first.map(({ fields }) => fields));
}

/** The first two fields that are filled, of each note. */
export function fieldExamples(notes: string[][]): Examples {
  return notes.map((fields) => exampleOf(fields.map(fieldText).filter(Boolean)));
}

function exampleOf([front = '', back = '']: string[]): Examples[number] {
  return { front: shortened(front, MAX_CHARACTERS), back: shortened(back, MAX_CHARACTERS) };
}
