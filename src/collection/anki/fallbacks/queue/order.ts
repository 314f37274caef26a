import type { QueueEntry, StudyQueue } from '../../../actions/scheduling';
import type { StudyOptions } from './options';

/** What a card's place in the queue depends on. */
export interface Candidate {
  id: number;
  note: number;
  deckId: number;
  ord: number;
  queue: number;
  due: number;
  mod: number;
  /** Anki's stand-in for a shuffle among the cards of one day. */
  tieBreak: bigint;
}

/** The cards that fit today's limits, each list in the order they were gathered. */
export interface Gathered {
  timed: Candidate[];
  dayLearning: Candidate[];
  reviews: Candidate[];
  newCards: Candidate[];
}

const MIX = { after: 1, before: 2 };
const FNV = { offset: 0xcbf29ce484222325n, prime: 0x100000001b3n };

/** FNV-1a over the two numbers' little-endian bytes, as SQLite compares it: signed. */
export function tieBreakOf(id: number, mod: number): bigint {
  const bytes = Buffer.alloc(16);
  bytes.writeBigInt64LE(BigInt(id));
  bytes.writeBigInt64LE(BigInt(mod), 8);
  return bytes.reduce((hash, byte) => BigInt.asIntN(64, (hash ^ BigInt(byte)) * FNV.prime), FNV.offset);
}

export function byDueDay(a: Candidate, b: Candidate): number {
  return a.due - b.due || Number(a.tieBreak - b.tieBreak);
}

export function byPosition(a: Candidate, b: Candidate): number {
  return a.due - b.due || a.ord - b.ord || a.id - b.id;
}

export function arrange(cards: Gathered, options: StudyOptions): Omit<StudyQueue, 'isExact'> {
  const entries = (list: Candidate[], kind: QueueEntry['kind']): QueueEntry[] =>
    list.map(({ id }) => ({ id, kind }));
  const newCards = options.sortsByTemplate
    ? cards.newCards.toSorted((a, b) => a.ord - b.ord)
    : cards.newCards;
  const seen = mix(
    entries(cards.reviews, 'review'),
    entries(cards.dayLearning, 'learning'),
    options.dayLearningMix,
  );
  return {
    timed: cards.timed.map(({ id, due }) => ({ id, due })),
    main: mix(seen, entries(newCards, 'new'), options.newMix),
  };
}

function mix(main: QueueEntry[], extra: QueueEntry[], how: number): QueueEntry[] {
  if (how === MIX.after) return [...main, ...extra];
  if (how === MIX.before) return [...extra, ...main];
  // Spread evenly. Anki works in 32-bit floats, whose rounding decides the close calls.
  const ratio = Math.fround((main.length + 1) / (extra.length + 1));
  const places = [
    ...main.map((entry, index) => ({ entry, at: index + 1 })),
    ...extra.map((entry, index) => ({ entry, at: Math.fround((index + 1) * ratio) })),
  ];
  return places.sort((a, b) => a.at - b.at).map(({ entry }) => entry);
}
