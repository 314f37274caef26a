import { allOf, type Collection, QUEUE } from '../../collection';

const MINUTE_MS = 60_000;
const MAX_LEARNING_CARDS = 100;
const DAY_BOUNDS = [1, 2, 3, 4, 8, 16, 64, 512, 36_500];
const IN_PLAY = '-is:suspended -is:buried';

/** A wait as it ends the sentence "The next card is due". */
export function inWords(milliseconds: number): string {
  const minutes = Math.max(1, Math.round(milliseconds / MINUTE_MS));
  if (minutes < 90) return minutes === 1 ? 'in a minute' : `in ${minutes} minutes`;
  return minutes < 24 * 60 ? `in ${Math.round(minutes / 60)} hours` : inDays(Math.round(minutes / 60 / 24));
}

/** For when today's queue of `decks`, a search term, is empty. */
export async function nextDueAmong(
  collection: Collection,
  decks: string | undefined,
): Promise<string | undefined> {
  const find = (terms: string): Promise<number[]> =>
    collection.call('findCards', { query: allOf(decks, terms) });
  const isAnyWithin = async (days: number): Promise<boolean> =>
    (await find(`${IN_PLAY} prop:due<=${days}`)).length > 0;
  const [learning, heldBack] = await Promise.all([
    find(`${IN_PLAY} is:learn prop:due<=0`),
    find('-is:suspended (is:new OR is:buried)'),
  ]);
  const cards = await collection.call('cardsInfo', { cards: learning.slice(0, MAX_LEARNING_CARDS) });
  const times = cards.flatMap((card) => (card?.queue === QUEUE.learning ? card.due * 1000 : []));
  if (times.length > 0) return inWords(Math.min(...times) - Date.now());
  if (heldBack.length > 0) return inDays(1);

  const rung = (await Promise.all(DAY_BOUNDS.map(isAnyWithin))).indexOf(true);
  if (rung < 0) return undefined;
  let [tooSoon = 0, enough = 1] = [DAY_BOUNDS[rung - 1], DAY_BOUNDS[rung]];
  while (enough - tooSoon > 1) {
    const middle = Math.floor((tooSoon + enough) / 2);
    if (await isAnyWithin(middle)) enough = middle;
    else tooSoon = middle;
  }
  return inDays(enough);
}

function inDays(days: number): string {
  return days === 1 ? 'tomorrow' : `in ${days} days`;
}
