import { type CardInfo, type Collection, dateOfDay, dayOf, FIRST_TIMESTAMP } from '../../collection';

/** A filtered deck numbers its cards upwards from -100,000. An imported card may be due a little before day 0. */
const LOWEST_DAY = -10_000;
const FURTHEST_DAYS = 1_000_000;
const NEW_CARD = 0;

/** Each card's `due` as a date, or as a time in UTC for a learning step. A new or lent card's is only a position. */
export async function dueDates(collection: Collection, cards: CardInfo[]): Promise<(string | undefined)[]> {
  const isDay = ({ type, due }: CardInfo): boolean =>
    type !== NEW_CARD && due > LOWEST_DAY && due < FIRST_TIMESTAMP;
  const sample = cards.find((card) => isDay(card) && card.queue >= 0) ?? cards.find(isDay);
  const today = sample && (await collection.call('studyDay', { sample }));
  return cards.map((card) => {
    if (card.type !== NEW_CARD && card.due >= FIRST_TIMESTAMP)
      return `${new Date(card.due * 1000).toISOString().slice(0, 16)}Z`;
    if (!isDay(card) || typeof today?.number !== 'number') return undefined;
    return dateOfDay(dayOf(Date.now(), today.rollover) + Math.min(card.due - today.number, FURTHEST_DAYS));
  });
}
