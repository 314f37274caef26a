import { buildCard, type Review } from '../../src/features/store';

/** Store cards, each with four reviews after its first, of someone who forgets far sooner than FSRS's defaults say. */
export function forgetfulLearner(cards: number) {
  const start = Date.now() - 100 * 86_400_000;
  return Array.from({ length: cards }, (_, n) => {
    const reviews = [0, 3, 8, 16, 30].map((day, i): Review => ({
      reviewed_at: start + day * 86_400_000,
      rating: i === 0 ? (n % 2 ? 3 : 4) : (n * 7 + i * 3) % 5 < 2 ? 1 : 3,
      phase: i === 0 ? 'new' : 'review',
      ...{ interval_seconds: 86_400, stability: 3, difficulty: 5 },
    }));
    return buildCard({ card_id: n + 1, front: `card ${n}`, back: 'a', reviews }, new Date(start));
  });
}
