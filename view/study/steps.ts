import type { Grade, Rated, Source } from '../../src/features/views/protocol';
import { ask } from '../app/client';
import { inPlainWords } from '../app/plain-words';
import { frontOf, type Sitting, type SittingEntry, type Turn } from './record';

// What the user does to a card, as the server is told and the sitting remembers it.

/** As in Anki, a card left open for longer counts as this long. */
const MAX_SECONDS = 60;

const LEECH = 'You keep forgetting that card, so Anki has suspended it as a leech.';

/** Returns what the user should be told, such as why the rating was not taken. */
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
  if (reply.isLeech) return LEECH;
  if (reply.recorded) return undefined;
  return reply.refusal ?? 'That card had been rated already, so it was not rated again.';
}

/** Returns what the user should be told. */
export async function suspend(sitting: Sitting, turn: Turn): Promise<string> {
  const { question, maybeSuspended } = turn;
  await confirmRating(sitting, turn);
  turn.maybeSuspended = true;
  const reply = await ask('suspend', { source: sitting.scope.source, card: question.id, suspended: true });
  // After a lost reply, the card may be suspended by this very step.
  const wasSo = maybeSuspended ? question.isSuspended : reply.wasSo;
  const { changeId } = reply;
  sitting.steps.push({ kind: 'suspension', card: question.id, front: frontOf(question), wasSo, changeId });
  return wasSo ? 'That card was suspended already.' : 'Card suspended. Undo brings it back.';
}

/** Before a card is left, counts a rating whose reply never came if it was recorded all the same. */
export async function confirmRating(sitting: Sitting, turn: Turn): Promise<void> {
  if (!turn.unconfirmed) return;
  const rated = await ask('rated', cardOf(sitting, turn)).catch(() => undefined);
  if (rated) addRating(sitting, turn, rated);
  turn.unconfirmed = !rated;
}

/** Returns what the user should be told. */
export async function reverse(step: SittingEntry, source: Source): Promise<string> {
  const undone = `The ${step.kind} is undone.`;
  if (step.kind === 'suspension' && step.wasSo) return 'This card was suspended before, so it still is.';
  // The record knows more than the step does, such as that the card was buried.
  if ('changeId' in step && step.changeId)
    return inPlainWords((await ask('undo', { changeId: step.changeId })).warning ?? '', undone);
  if (step.kind === 'suspension') await ask('suspend', { source, card: step.card, suspended: false });
  if (step.kind === 'flag') await ask('flag', { source, card: step.card, flag: step.before });
  return undone;
}

function cardOf({ scope }: Sitting, { question }: Turn): { source: Source; card: number; reps: number } {
  return { source: scope.source, card: question.id, reps: question.reps };
}

function addRating(sitting: Sitting, { question, shownAt }: Turn, { grade, changeId, isLeech }: Rated): void {
  if (!grade) return;
  const seconds = Math.round(Math.min(MAX_SECONDS * 10, (Date.now() - shownAt) / 100)) / 10;
  const front = grade === 1 ? frontOf(question) : undefined;
  sitting.steps.push({ kind: 'rating', card: question.id, front, grade, seconds, changeId, isLeech });
}
