import { GAP_OPENING } from '../../../content/cloze';
import { InputError } from '../../../errors';
import type { Place } from '../../../formats/lists/types';
import { quote } from '../../../toolkit';
import { type Arrival, storeDeckOf, textOf, WITHOUT_MEDIA, withoutMedia } from '../../move';
import { cardsOf } from '../../store';
import type { Draft } from '../drafts';

const NAMES_MEDIA = /<(img|audio|video)\s|\[sound:/i;
const NO_TAGS = 'Tags: the store has no place for them.';
const NO_FORMATTING = 'Formatting: the store holds plain text.';

/** The cards that one row or note asks for. */
export interface Candidate extends Place {
  cards: Arrival[];
}

/** A row's cards. Throws an `InputError` if it can make none. */
export function cardsOfDraft({ noteType, fields, tags }: Draft, deck: string): Arrival[] {
  const html = fields.join('<br>');
  const [front = '', back = ''] = fields.map(textOf);
  if (noteType.isCloze && !GAP_OPENING.test(front)) {
    throw new InputError(`${quote(front)} has no cloze gap. Gaps such as {{c1::this}} belong on the front.`);
  }
  const hasMedia = NAMES_MEDIA.test(html);
  const sides = hasMedia ? withoutMedia({ front, back }) : { front, back };
  const reversed = noteType.name === 'Basic (and reversed card)';
  const losses = [
    hasMedia && WITHOUT_MEDIA,
    tags.length > 0 && NO_TAGS,
    /<(?!br\b|img\b)\w/.test(html) && NO_FORMATTING,
  ];
  return cardsOf({ ...sides, reversed, deck: storeDeckOf(deck) }).map((draft) => ({ draft, losses }));
}
