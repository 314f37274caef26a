import { compact, pick } from 'es-toolkit';
import {
  allOf,
  CARD_TYPE,
  cardIds,
  type CardInfo,
  type CardValues,
  type Collection,
  dataOf,
  DAY_MS,
  dayOf,
  FIRST_TIMESTAMP,
  isAnswer,
  isRefusal,
  QUEUE,
  type Review,
  STARTING_EASE,
  unlessExported,
  withExported,
} from '../../collection';
import { loadScheduler } from '../../collection/store';

// A card's schedule and history, as one collection has them and another takes them.

const UNSYNCED = -1;
const LOG_SHIFTS = [0, 1, 37, 401];

export interface MovingCard extends CardInfo {
  log: Review[];
  isSuspended: boolean;
  isLent: boolean;
}

/** Those that exist. */
export async function readCards(collection: Collection, cards: number[]): Promise<MovingCard[]> {
  if (cards.length === 0) return [];
  const [infos, logs, lent] = await Promise.all([
    collection.call('cardsInfo', { cards }),
    collection.call('getReviewsOfCards', { cards }),
    collection.call('findCards', { query: allOf(cardIds(cards), 'deck:filtered') }),
  ]);
  return compact(infos).map((card) => ({
    ...card,
    log: (logs[card.cardId] ?? []).toSorted((a, b) => a.id - b.id),
    isSuspended: card.queue === QUEUE.suspended,
    isLent: lent.includes(card.cardId),
  }));
}

/** FSRS's stability and difficulty, of the cards that have them. Over AnkiConnect only a package shows them. */
export async function readMemories(
  collection: Collection,
  cards: MovingCard[],
): Promise<Map<number, number[] | undefined>> {
  const ids = cards.map(({ cardId }) => cardId);
  const found = await collection.call('cardSchedules', { cards: ids });
  if (found.every((card) => card?.details))
    return new Map(ids.map((id, at) => [id, (found[at]?.details?.memory ?? undefined) as number[]]));
  const notes = await collection.call('findNotes', { query: allOf(cardIds(ids), 'prop:s>0') });
  const exporting =
    notes.length > 0 ? withExported(collection, { notes }, (copy) => copy.cards()) : undefined;
  return new Map((await exporting?.catch(unlessExported))?.map((row) => [row.id, dataOf(row).memory]));
}

/** What to add to a due day of the collection to get the day that `dayOf` counts. Null where nothing shows it. */
export async function dayOffset(collection: Collection): Promise<{ offset: number | null; today: number }> {
  const [number, rollover] = await Promise.all([
    collection.call('dayNumber'),
    collection.call('rolloverHour'),
  ]);
  const today = dayOf(Date.now(), rollover);
  return { today, offset: number === null ? null : today - number };
}

export const isDueByDay = ({ type, due }: CardInfo): boolean =>
  type !== CARD_TYPE.new && due < FIRST_TIMESTAMP;

/** The values that give another card this one's schedule. `shift` is added to a due day. Undefined for a new card. */
export async function valuesOf(
  card: MovingCard,
  memory: number[] | undefined,
  shift: number,
): Promise<CardValues | undefined> {
  if (card.type === CARD_TYPE.new) return undefined;
  const [stability, difficulty] = memory ?? [];
  const learningQueue = isDueByDay(card) ? QUEUE.dayLearning : QUEUE.learning;
  const answered = card.log.findLast(isAnswer)?.id ?? Date.now() - card.interval * DAY_MS;
  return {
    ...pick(card, ['type', 'reps', 'lapses', 'left']),
    queue: card.type === CARD_TYPE.review ? QUEUE.review : learningQueue,
    due: card.due + (isDueByDay(card) ? shift : 0),
    ivl: card.interval,
    factor: card.factor || STARTING_EASE,
    memory_state: memory
      ? { stability, difficulty }
      : (await loadScheduler()).estimateMemory(card.log, card.interval),
    last_review_time: Math.floor(answered / 1000),
  };
}

/** Where a card's twin on the other side stands. Only one that is `behind` loses nothing by being replaced. */
export function standingOf(twin: MovingCard, source: MovingCard): 'behind' | 'ahead' | 'apart' {
  if (missingFrom(source, twin).length === 0 && twin.reps <= source.reps) return 'behind';
  return missingFrom(twin, source).length === 0 ? 'ahead' : 'apart';
}

/** The answers of `other` that `card` lacks. Compared to the second, since a log may shift the milliseconds. */
export function missingFrom(card: Pick<MovingCard, 'log'>, other: MovingCard): Review[] {
  const keyOf = ({ id, ease }: Review): string => `${Math.floor(id / 1000)} ${ease}`;
  const unmatched = card.log.map(keyOf);
  return other.log.filter(isAnswer).filter((review) => {
    const at = unmatched.indexOf(keyOf(review));
    if (at >= 0) unmatched.splice(at, 1);
    return at === -1;
  });
}

/** Adds the answers that the copy lacks. A row's time is its id, so after a clash each moves within its second. */
export async function completeLog(
  collection: Collection,
  copy: MovingCard,
  source: MovingCard,
): Promise<void> {
  for (const shift of LOG_SHIFTS) {
    const reviews = missingFrom(copy, source).map(({ id, ease, ivl, lastIvl, factor, time, type }, at) => {
      const shifted = id - (id % 1000) + ((id + shift * (at + 1)) % 1000);
      return [shifted, copy.cardId, UNSYNCED, ease, ivl, lastIvl, factor, time, type];
    });
    try {
      if (reviews.length > 0) await collection.call('insertReviews', { reviews });
      return;
    } catch (error) {
      if (!isRefusal(error, 'idTaken')) throw error;
    }
  }
}
