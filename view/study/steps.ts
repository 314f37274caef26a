import type { Grade, Rated, Source } from '../../src/features/views/protocol';
import { ask } from '../app/client';
import { frontOf, type Sitting, type SittingEntry, type Turn } from './record';

// What the user does to a card, as the server is told and the sitting remembers it.

/** As in Anki, a card left open for longer counts as this long. */
const MAX_SECONDS = 60;

/** Returns why the rating was not taken, if it was not. */
export async function rate(sitting: Sitting, turn: Turn, grade: Grade): Promise<string | undefined> {
  if (sitting.scope.practice) {
    addRating(sitting, turn, { grade: grade === 1 ? 1 : 3 });
    return undefined;
  }
  const wasUnconfirmed = turn.unconfirmed;
  turn.unconfirmed = true;
  const said = turn.hasRunScripts ? undefined : turn.typed || undefined;
  const reply = await ask('rate', { ...cardOf(sitting, turn), grade, said });
  // The review in the log may be the one whose reply was lost, whichever grade was pressed since.
  if (reply.recorded || wasUnconfirmed) addRating(sitting, turn, reply);
  turn.unconfirmed = false;
  if (reply.recorded) return undefined;
  return reply.refusal ?? 'That card had been rated already, so it was not rated again.';
}

/** Before a card is left, counts a rating whose reply never came if it was recorded all the same. */
export async function confirmRating(sitting: Sitting, turn: Turn): Promise<void> {
  if (turn.unconfirmed) addRating(sitting, turn, await ask('rated', cardOf(sitting, turn)).catch(() => ({})));
}

/** Returns what could not be put back, if anything. */
export async function reverse(step: SittingEntry, source: Source): Promise<string | undefined> {
  if (step.kind === 'suspension') await ask('suspend', { source, card: step.card, suspended: false });
  if (step.kind === 'flag') await ask('flag', { source, card: step.card, flag: step.before });
  if (step.kind !== 'rating' || !step.changeId) return undefined;
  return (await ask('undo', { changeId: step.changeId })).warning;
}

function cardOf({ scope }: Sitting, { question }: Turn): { source: Source; card: number; reps: number } {
  return { source: scope.source, card: question.id, reps: question.reps };
}

function addRating(sitting: Sitting, { question, shownAt }: Turn, { grade, changeId }: Rated): void {
  if (!grade) return;
  const seconds = Math.round(Math.min(MAX_SECONDS * 10, (Date.now() - shownAt) / 100)) / 10;
  const front = grade === 1 ? frontOf(question) : undefined;
  sitting.steps.push({ kind: 'rating', card: question.id, front, grade, seconds, changeId });
}
