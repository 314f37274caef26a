import { dayOf } from '../../anki';
import { mapYielding } from '../../event-loop';
import type { Settings } from '../../config/settings';
import { type Card, type CardStore, phaseOf, scheduleOf } from '../store';
import { RECENT_ANSWERS } from './model/habits';
import { withinRange } from './model/memory';
import type { Answer, Deck, StudiedCard, Workload } from './model/workload';

/** The store's cards that contain `q`, or all of them. Its days begin at local midnight. */
export async function storeWorkload(store: CardStore, settings: Settings, q?: string): Promise<Workload> {
  const [empty, cards] = await Promise.all([emptyStoreWorkload(store, settings), activeCards(store, q)]);
  const { today, mainDeck: deck } = empty;
  const daysTo = (time: string): number => dayOf(Date.parse(time), 0) - today;
  const converted = await mapYielding(cards, (card): StudiedCard | undefined => {
    const schedule = scheduleOf(card);
    const { stability, difficulty, last_review } = schedule;
    if (stability === null || difficulty === null) return undefined;
    const [due, lastReview] = [daysTo(schedule.due), Math.min(0, daysTo(last_review ?? schedule.due))];
    return {
      ...{ id: card.card_id, note: card.card_id, deck, due, lastReview, interval: due - lastReview, ease: 0 },
      ...withinRange({ stability, difficulty }),
      ...{ isLearning: phaseOf(schedule) !== 'review', isBuried: false, isLent: false },
    };
  });
  const studied = converted.filter((card) => card !== undefined);
  return { ...empty, studied, unseen: Array<Deck>(cards.length - studied.length).fill(deck) };
}

/** The store's rules and the user's habits, with no cards. */
export async function emptyStoreWorkload(store: CardStore, settings: Settings): Promise<Workload> {
  const now = new Date();
  const [weights = [], left = Infinity, answers] = await Promise.all([
    store.weights(),
    store.newCardsLeft(now),
    recentAnswers(store),
  ]);
  const rules = {
    weights,
    retention: settings.storeRetention,
    maxInterval: 36_500,
    learningSteps: 2,
    relearningSteps: 1,
  };
  const limit = {
    daily: { new: settings.storeNewPerDay ?? Infinity, reviews: Infinity },
    today: { new: left, reviews: Infinity },
  };
  return {
    today: dayOf(now.getTime(), 0),
    studied: [],
    unseen: [],
    mainDeck: { id: 0, rules, limits: [limit], daysOff: new Set() },
    newIgnoresReviewLimit: true,
    answers,
    remarks: [],
  };
}

async function activeCards(store: CardStore, q?: string): Promise<Pick<Card, 'card_id' | 'fsrs'>[]> {
  if (q)
    return (await store.find({ q }, { limit: Number.MAX_SAFE_INTEGER })).filter(
      ({ suspended }) => !suspended,
    );
  return store.read((db) =>
    db
      .selectFrom('cards')
      .select(['card_id', 'fsrs'])
      .where('suspended', '=', 0)
      .orderBy('card_id')
      .execute(),
  );
}

/** The store does not time its answers. */
async function recentAnswers(store: CardStore): Promise<Answer[]> {
  const rows = await store.read((db) =>
    db
      .selectFrom('ankimcp_reviews')
      .select(['phase', 'rating'])
      .orderBy('reviewed_at', 'desc')
      .limit(RECENT_ANSWERS)
      .execute(),
  );
  return rows.map(({ phase, rating }) => ({
    occasion: phase === 'new' ? 'first' : phase,
    grade: rating,
    seconds: 0,
  }));
}
