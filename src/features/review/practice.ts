import { DAY_MS } from '../../collection';

// Practice asks every card once, and a missed card again until it is passed. Nothing of it is stored.

/** So many other cards come before a missed one returns. */
const CARDS_BETWEEN = 3;

export interface Attempt {
  card: number;
  passed: boolean;
}

export interface PracticeLineup {
  /** The cards still to pass, the next one first. */
  ids: number[];
  /** How many of them have been missed. */
  missed: number;
}

/** What is left of `cards` after the attempts so far, which are oldest first. */
export function lineUpPractice(cards: number[], attempts: Attempt[], now: number): PracticeLineup {
  const latest = new Map(attempts.map(({ card, passed }, at) => [card, { passed, at }]));
  const turnOf = (card: number): number => latest.get(card)?.at ?? 0;
  const missed = cards
    .filter((card) => latest.get(card)?.passed === false)
    .sort((a, b) => turnOf(a) - turnOf(b));
  const waited = missed.filter((card) => attempts.length - turnOf(card) > CARDS_BETWEEN);
  const unasked = shuffled(
    cards.filter((card) => !latest.has(card)),
    Math.floor(now / DAY_MS),
  );
  return { ids: [...waited, ...unasked, ...missed.slice(waited.length)], missed: missed.length };
}

/** Each card's place depends only on itself and the seed, so the order holds as cards leave. */
function shuffled(cards: number[], seed: number): number[] {
  const placeOf = (card: number): number => {
    const mixed = Math.imul(card ^ seed, 0x9e3779b1);
    return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  };
  return cards.sort((a, b) => placeOf(a) - placeOf(b) || a - b);
}
