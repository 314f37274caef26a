import { isEmptyCard } from '../../content/reviewer';
import { fieldText } from '../../content/text';
import { expectedInGaps } from '../../content/typed-answer';
import { count, sentences, shortened } from '../../toolkit';
import type { ReadCard } from './card-reader.service';
import type { ReadableCard } from './drawings.service';

const MAX_FIELD_CHARACTERS = 500;
/** A shorter field, such as the letter of the right choice, can be in the text by chance. */
const MIN_RECOGNISED_CHARACTERS = 40;

export function isDoubtful({ front, back }: ReadCard): boolean {
  return Boolean(front.doubt ?? back?.doubt);
}

/** What the assistant should know about the text of one card. */
export function warningAbout(card: ReadableCard, read: ReadCard): string | undefined {
  if (isEmptyCard(card)) {
    return 'This card is empty: its note no longer gives it a question. Fill in its field or gap, or delete it with Tools > Empty Cards in Anki.';
  }
  const unreadable = read.back?.unreadable ?? read.front.unreadable;
  if (unreadable) return `${unreadable} To pass over it, use skip or suspend it.`;
  const isBlank = read.front.text === '' || read.back?.text === '';
  const doubt = read.front.doubt ?? read.back?.doubt;
  return sentences(
    doubt && `${doubt.cause}, so the text may lack parts or give the answer away.`,
    isBlank && 'A side is blank. notesInfo has the fields.',
  );
}

/** The same for a list, in which each such card has `scripted`. */
export function warningAboutList(cards: { scripted?: boolean }[]): string | undefined {
  const doubtful = cards.filter(({ scripted }) => scripted).length;
  if (doubtful === 0) return undefined;
  return `The scripts of ${count(doubtful, 'card')} marked scripted were not run, so the text may lack parts or give the answer away. present_card runs them where it can.`;
}

/** Where a script may have drawn or hidden the answer, the fields that the text does not show, to judge by. */
export function fieldsToJudgeBy(card: ReadableCard, read: ReadCard): Record<string, string> | undefined {
  if (!read.back) return undefined;
  const unmarked = (text: string): string => text.replace(/[\s*]|<\/?u>/g, '');
  const shown = unmarked(read.back.text);
  // A one-by-one cloze keeps its gaps shut on the back, until they are clicked.
  const gaps = read.back.drawn ? expectedInGaps(card)?.text.split(', ') : undefined;
  if (
    !isDoubtful(read) &&
    !read.back.unreadable &&
    (gaps ?? []).every((gap) => shown.includes(unmarked(gap)))
  )
    return undefined;
  const fields = Object.entries(card.fields)
    .map(([name, { value }]) => [name, fieldText(value)] as const)
    .filter(
      ([, text]) =>
        text !== '' && (text.length < MIN_RECOGNISED_CHARACTERS || !shown.includes(unmarked(text))),
    )
    .map(([name, text]) => [name, shortened(text, MAX_FIELD_CHARACTERS, '…')] as const);
  return Object.fromEntries(fields);
}
