import type { Grade, Question, Remaining, Replies, Scope } from '../src/features/views/protocol';

// What has happened in a sitting, and what is on the screen.

export const GRADES: { grade: Grade; name: string }[] = [
  { grade: 1, name: 'Again' },
  { grade: 2, name: 'Hard' },
  { grade: 3, name: 'Good' },
  { grade: 4, name: 'Easy' },
];

export type Step = { card: number; front: string } & (
  | { kind: 'rating'; grade: Grade; seconds: number; changeId?: string }
  | { kind: 'skip' }
  | { kind: 'suspension' }
);
export type Rating = Extract<Step, { kind: 'rating' }>;

export interface Sitting {
  scope: Scope;
  steps: Step[];
  remaining?: Remaining;
}

export interface Turn {
  question: Question;
  answer?: Replies['answer'];
  typed: string;
  shownAt: number;
  /** The last grade whose reply never came, which may have been recorded all the same. */
  unconfirmed?: Grade;
}

export type Screen =
  | { name: 'waiting' }
  | { name: 'token' }
  | ({ name: 'decks' } & Replies['decks'])
  | { name: 'card'; sitting: Sitting; turn: Turn }
  | { name: 'summary'; sitting: Sitting };

export function ratingsOf({ steps }: Sitting): Rating[] {
  return steps.filter((step) => step.kind === 'rating');
}

export function cardsOf({ steps }: Sitting, kind: Step['kind']): number[] {
  return steps.filter((step) => step.kind === kind).map(({ card }) => card);
}

export function timesGiven(sitting: Sitting, grade: Grade): number {
  return ratingsOf(sitting).filter((rating) => rating.grade === grade).length;
}

/** The cards that were rated Again, each once. */
export function forgotten(sitting: Sitting): Rating[] {
  const lapses = ratingsOf(sitting).filter(({ grade }) => grade === 1);
  return [...new Map(lapses.map((rating) => [rating.card, rating])).values()];
}

export function timeSpent(sitting: Sitting): string {
  const seconds = Math.round(ratingsOf(sitting).reduce((sum, rating) => sum + rating.seconds, 0));
  return seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

export function canUndo({ steps }: Sitting): boolean {
  const last = steps.at(-1);
  return last !== undefined && (last.kind !== 'rating' || last.changeId !== undefined);
}

export function total(remaining: Remaining | undefined): number {
  return Object.values<number>(remaining ?? {}).reduce((sum, count) => sum + count, 0);
}

export function titleOf({ source, deck_name, q }: Scope): string {
  const place = deck_name || (source === 'anki' ? 'All Anki decks' : 'Built-in store');
  return q ? `${place}: “${q}”` : place;
}
