import { GAP_OPENING, gapNumbers, gapsIn, replaceGaps } from '../../content/cloze';
import { hasSpeech } from '../../content/speech';
import { InputError } from '../../errors';
import { count, quote, sentences } from '../../toolkit';
import { type CardDraft, checkedSide, checkedText, MAX_QUERY_LENGTH } from './card';

export const MAX_CARDS_PER_ENTRY = 100;

const HIDDEN = '...';
const MISTYPED_GAP = /\{\{? ?c ?\d* ?::|\{\{ ?c ?\d+ ?:/i;
const MEDIA = /!\[[^\]\n]{0,500}\]\([^)\n]|<(?:img|audio|video)\s[^<>]{0,500}\bsrc\s*=|<svg[\s>]|\[sound:/i;

/** What a person writes down once. It makes one card, two with `reversed`, or one for each cloze number. */
export interface Entry {
  front: string;
  /** Beside cloze gaps it is optional, and is shown under the answer. */
  back?: string;
  /** Also ask from back to front. It does not apply to cloze. */
  reversed?: boolean;
  deck?: string;
  /** How an error names it, such as "Line 7". */
  where?: string;
}

/** The plain cards that an entry makes. Throws an `InputError` if it can make none. */
export function cardsOf({ front: given, back = '', reversed, deck }: Entry): CardDraft[] {
  const front = checkedSide('front', given);
  if (deck !== undefined) checkedText('deck', deck, MAX_QUERY_LENGTH);
  if (GAP_OPENING.test(front)) return clozeCards(front, back.trim()).map((sides) => ({ ...sides, deck }));

  if (back.trim() === '') {
    throw new InputError(
      '`back` is blank. A card needs text on both sides, or a gap such as {{c1::this}} in `front`.',
    );
  }
  const card = { front, back: checkedSide('back', back), deck };
  if (!reversed || card.back === front) return [card];
  if (GAP_OPENING.test(back)) throw new InputError('`back` has a cloze gap. Gaps belong in `front`.');
  return [card, { front: card.back, back: front, deck }];
}

function clozeCards(text: string, extra: string): CardDraft[] {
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
  const gaps = gapsIn(text);
  return numbers.map((number) => {
    const answers = gaps.filter((gap) => gap.numbers.includes(number)).map((gap) => gap.text.trim());
    if (answers.includes(''))
      throw new InputError(`The gap c${number} in \`front\` is empty. Put its answer inside.`);
    const front = replaceGaps(text, (gap) =>
      gap.numbers.includes(number) ? `[${gap.hint || HIDDEN}]` : gap.text,
    );
    return { front, back: checkedSide('back', `${answers.join(', ')}\n\n${extra}`) };
  });
}

type Sides = { front?: string; back?: string };

/** For markup that will show as it was typed. */
export function markupWarning(cards: Sides[]): string | undefined {
  return sentences(mediaWarning(cards), mistypedGapWarning(cards));
}

function mistypedGapWarning(cards: Sides[]): string | undefined {
  const [first] = cards.flatMap(({ front = '' }) => MISTYPED_GAP.exec(front) ?? []);
  return first && `${quote(first)} does not open a cloze gap, so the answer shows. Write {{c1::answer}}.`;
}

function mediaWarning(cards: Sides[]): string | undefined {
  const hasMedia = (side = ''): boolean => MEDIA.test(side) || hasSpeech(side);
  const marked = cards.filter(({ front, back }) => hasMedia(front) || hasMedia(back)).length;
  if (marked === 0) return undefined;
  return (
    `The built-in store holds only text, so the picture or sound markup in ${count(marked, 'card')} shows as it was typed. ` +
    'For pictures and sound use Anki, or start the server with --collection, which needs no Anki app.'
  );
}
