import type { CardInfo } from '../../anki/actions/cards';
import type { AnkiClient } from '../../anki/client/anki-client';
import type { CardRow } from '../../anki/apkg/rows';

/** Values of a card, under the names of Anki's own attributes. */
export type CardValues = Record<string, unknown>;

/** Unlike Anki's other actions, this changes nothing else about the card and logs nothing. */
export function setValues(anki: AnkiClient, card: number, values: CardValues): Promise<boolean> {
  const [keys, newValues] = [Object.keys(values), Object.values(values)];
  return anki.call('setSpecificValueOfCard', { card, keys, newValues, warning_check: true });
}

export function scheduleOf({
  type,
  queue,
  due,
  interval,
  factor,
  reps,
  lapses,
  left = 0,
}: CardInfo): CardValues {
  return { type, queue, due, ivl: interval, factor, reps, lapses, left };
}

/** The due value that a card has in its own deck. */
export const dueAtHome = ({ odid, odue, due }: CardRow): number => (odid && odue ? odue : due);
