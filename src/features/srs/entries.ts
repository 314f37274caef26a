import { asStored } from '../../collection';
import { checkedText, clozeSides, htmlOf, type Sides } from '../../collection/store';
import { GAP_OPENING, gapNumbers, gapsIn, replaceGaps } from '../../content/cloze';
import { hasSpeech } from '../../content/speech';
import { InputError } from '../../errors';
import { count, quote, sentences } from '../../toolkit';

export const MAX_SIDE_LENGTH = 200_000;
const MAX_CARDS_PER_ENTRY = 100;

const MISTYPED_GAP = /\{\{? ?c ?\d* ?::|\{\{ ?c ?\d+ ?:/i;
const MEDIA = /!\[[^\]\n]{0,500}\]\([^)\n]|<(?:img|audio|video)\s[^<>]{0,500}\bsrc\s*=|<svg[\s>]|\[sound:/i;

/** What a person writes down once. It makes one card, two with `reversed`, or one for each cloze number. */
export interface Entry {
  front: string;
  /** Beside cloze gaps it is optional, and is shown under the answer. */
  back?: string;
  /** Also ask from back to front. It does not apply to cloze. */
  reversed?: boolean;
}

/** The note that an entry makes, and its cards as they will read. */
export interface EntryNote {
  type: 'Basic' | 'Basic (and reversed card)' | 'Cloze';
  fields: [string, string];
  cards: Sides[];
}

export function basicNote(card: Sides): EntryNote {
  return { type: 'Basic', fields: [htmlOf(card.front), htmlOf(card.back)], cards: [card] };
}

/** Throws an `InputError` if it can make no card. */
export function noteOf({ front: given, back: rest = '', reversed }: Entry): EntryNote {
  const front = checkedSide('front', given);
  if (GAP_OPENING.test(front)) {
    const extra = rest.trim() && checkedSide('back', rest);
    return {
      type: 'Cloze',
      fields: [htmlOf(front, { gaps: true }), htmlOf(extra)],
      cards: clozeCards(front, extra),
    };
  }
  if (rest.trim() === '')
    throw new InputError(
      '`back` is blank. A card needs text on both sides, or a gap such as {{c1::this}} in `front`.',
    );

  const back = checkedSide('back', rest);
  const note = basicNote({ front, back });
  if (!reversed || back === front) return note;
  if (GAP_OPENING.test(back)) throw new InputError('`back` has a cloze gap. Gaps belong in `front`.');
  return {
    ...note,
    type: 'Basic (and reversed card)',
    cards: [
      { front, back },
      { front: back, back: front },
    ],
  };
}

/** The text as it will be stored. */
export function checkedSide(name: 'front' | 'back', text: string): string {
  const side = asStored(checkedText(name, text.trim(), MAX_SIDE_LENGTH)).trim();
  if (side === '') throw new InputError(`\`${name}\` is blank. A card needs text on both sides.`);
  return side;
}

function clozeCards(text: string, extra: string): Sides[] {
  if (GAP_OPENING.test(replaceGaps(text, () => ''))) {
    throw new InputError('`front` has a cloze gap that is never closed. End it with }}.');
  }
  const numbers = gapNumbers(text);
  if (numbers.length === 0) throw new InputError('`front` has only the gap c0. Number gaps from c1.');
  if (numbers.length > MAX_CARDS_PER_ENTRY) {
    throw new InputError(
      `\`front\` has ${numbers.length} cloze numbers, and the limit is ${MAX_CARDS_PER_ENTRY}. Split it.`,
    );
  }
  const empty = gapsIn(text).find((gap) => gap.text.trim() === '');
  if (empty)
    throw new InputError(`The gap c${empty.numbers[0]} in \`front\` is empty. Put its answer inside.`);
  return numbers.map((number) => clozeSides(text, extra, number));
}

/** For markup that will show as it was typed. */
export function markupWarning(cards: Partial<Sides>[]): string | undefined {
  return sentences(mediaWarning(cards), mistypedGapWarning(cards));
}

function mistypedGapWarning(cards: Partial<Sides>[]): string | undefined {
  const [first] = cards.flatMap(({ front = '' }) => MISTYPED_GAP.exec(front) ?? []);
  return first && `${quote(first)} does not open a cloze gap, so the answer shows. Write {{c1::answer}}.`;
}

function mediaWarning(cards: Partial<Sides>[]): string | undefined {
  const hasMedia = (side = ''): boolean => MEDIA.test(side) || hasSpeech(side);
  const marked = cards.filter(({ front, back }) => hasMedia(front) || hasMedia(back)).length;
  if (marked === 0) return undefined;
  return (
    `This tool takes plain text, so the picture or sound markup in ${count(marked, 'card')} shows as it was typed. ` +
    'For pictures and sound, use addNote.'
  );
}
