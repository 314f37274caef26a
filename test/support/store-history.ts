import { logOfOld, type OldReview, type Store } from '../../src/collection/store';
import { fsrsColumn, newSchedule, type Schedule, timestamp } from '../../src/collection/store/schedule';
import { reschedule } from '../../src/collection/store/scheduler';

export interface CardDraft {
  front: string;
  back: string;
  card_id?: number;
  deck?: string;
  schedule?: Schedule;
  reps?: number;
  suspended?: boolean;
  reviews?: OldReview[];
}

/** A row of `cards` with its log. What the draft leaves out is as for a card made at `now`. */
export function buildCard({ front, back, deck = 'default', reviews = [], ...draft }: CardDraft, now: Date) {
  const { card_id = now.getTime(), schedule = newSchedule(timestamp(now)), reps = reviews.length } = draft;
  return {
    ...{ card_id, front, back, deck, reps, fsrs: fsrsColumn(card_id, schedule), due: schedule.due },
    ...{
      created: timestamp(now),
      suspended: draft.suspended ? (1 as const) : (0 as const),
      log: logOfOld(card_id, reviews),
    },
  };
}

/** Reads and writes a store's cards past the tools, as rows with their logs. */
export function rowsOf(store: Store) {
  const get = async (ids: number[]) => (await store.plain()).logged(ids);
  return {
    get,
    one: async (id: number) => (await get([id]))[0]!,
    put: async (...cards: ReturnType<typeof buildCard>[]) => (await store.plain()).replace([], cards),
    ids: async (q?: string) => (await store.plain()).ids({ q }),
    delete: (...cards: number[]) => store.call('deleteCards', { cards }),
    count: async (q?: string) => (await store.plain()).count({ q }),
    find: async (q?: string) => (await store.plain()).list({ q }, { limit: 1_000_000 }),
  };
}

const inDays = (days: number) => new Date(new Date().setDate(new Date().getDate() + days));
let lastId = 0;

/** A store card with four reviews, one a lapse, that is due so many days from now. */
export async function studiedInStore(store: Store, front: string, dueInDays: number) {
  let schedule = newSchedule(timestamp(new Date()));
  const answers = [
    [-60, 4, 'new'],
    [-50, 1, 'review'],
    [-49, 3, 'relearning'],
    [-20, 3, 'review'],
  ] as const;
  const reviews = answers.map(([days, rating, phase]) => {
    const time = inDays(days);
    schedule = reschedule(schedule, rating, time, { retention: 0.9 });
    const interval_seconds = (Date.parse(schedule.due) - time.getTime()) / 1000;
    return { reviewed_at: time.getTime(), rating, phase, interval_seconds, difficulty: schedule.difficulty };
  });
  const card_id = (lastId = Math.max(lastId + 1, Date.now()));
  const card = buildCard(
    { card_id, front, back: 'back', reviews, schedule: { ...schedule, due: timestamp(inDays(dueInDays)) } },
    new Date(),
  );
  await rowsOf(store).put(card);
  await store.call('setSpecificValueOfCard', { card: card_id, keys: ['lapses'], newValues: [1] });
  return card;
}

/** Store cards, each with four reviews after its first, of someone who forgets far sooner than FSRS's defaults say. */
export function forgetfulLearner(cards: number) {
  const start = Date.now() - 100 * 86_400_000;
  return Array.from({ length: cards }, (_, n) => {
    const reviews = [0, 3, 8, 16, 30].map((day, i): OldReview => ({
      reviewed_at: start + day * 86_400_000,
      rating: i === 0 ? (n % 2 ? 3 : 4) : (n * 7 + i * 3) % 5 < 2 ? 1 : 3,
      phase: i === 0 ? 'new' : 'review',
      ...{ interval_seconds: 86_400, difficulty: 5 },
    }));
    return buildCard({ card_id: n + 1, front: `card ${n}`, back: 'a', reviews }, new Date(start));
  });
}
