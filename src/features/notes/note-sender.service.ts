import { Injectable } from '@nestjs/common';
import {
  allOf,
  Collection,
  Refusal,
  isRefusal,
  lookUpNotes,
  noteIds,
  NOTES_PER_STEP,
  sameStored,
} from '../../collection';
import type { Addition, NewNote, ParamsOf } from '../../collection';
import { fieldText } from '../../content/text';
import { LostReplyError } from '../../errors';
import type { Change } from '../../journal';
import { addedNote } from './added-notes';
import type { NoteOutcome } from './adding';
import { expectedNotes } from './expected-notes.kind';
import { readNewNotes } from './whole-notes.kind';

export type Sent = Pick<NoteOutcome, 'status' | 'noteId' | 'reason' | 'error'>;

/** Two days, so that Anki's day may roll over meanwhile. */
const RECENT_NOTES = 'added:2';

const DUPLICATE: Sent = { status: 'skipped', reason: 'duplicate' };
const UNKNOWN: Sent = {
  status: 'unknown',
  error:
    "Anki's reply did not arrive, so it is unknown whether this note was added. Check before you repeat it.",
};

/** The one way to add notes: hands them to Anki, finds out what became of each, and records the new ones. */
@Injectable()
export class NoteSender {
  constructor(private readonly collection: Collection) {}

  /** What `prepare` needs to tell its notes from earlier ones after a lost reply. A plan may ask early. */
  recentIds(): Promise<number[]> {
    return this.collection.call('findNotes', { query: RECENT_NOTES });
  }

  /**
   * Puts the notes on record, and gives the function that sends them. A caller that gives `recentIds` changes
   * them no further, so the journal's read of them shares the request.
   */
  async prepare(
    request: ParamsOf<'addNewNotes'>,
    change: Change,
    recentIds?: number[],
  ): Promise<() => Promise<Sent[]>> {
    const known = recentIds ?? (await this.recentIds());
    await change.expect(await expectedNotes(request.notes, known));
    return () => this.deliver(request, change, known, recentIds !== undefined);
  }

  /** For a long list of checked notes. The function takes those still to go, and gives outcomes for the first so many. */
  async inBulk(all: NewNote[], change: Change): Promise<(notes: NewNote[]) => Promise<Sent[]>> {
    const known = await this.recentIds();
    await change.expect(await expectedNotes(all, known));
    return async (notes) => {
      const sent = await this.deliver({ notes, inBulk: true }, change, known, false);
      for (const { noteId } of sent) if (noteId) known.push(noteId);
      return sent;
    };
  }

  private async deliver(
    request: ParamsOf<'addNewNotes'>,
    change: Change,
    known: number[],
    readsAlong: boolean,
  ): Promise<Sent[]> {
    const adding = this.collection.call('addNewNotes', request).catch((error: unknown): Addition[] => {
      // Such as a full disk, which refuses them all.
      if (isRefusal(error) && !request.inBulk) return request.notes.map(() => ({ error: error.text }));
      if (!(error instanceof LostReplyError)) throw error;
      return request.notes.slice(0, NOTES_PER_STEP).map(() => ({}));
    });
    const reading = readsAlong
      ? readNewNotes(this.collection, allOf(RECENT_NOTES, `-${noteIds(known)}`))
      : undefined;
    const [additions, read] = await Promise.all([adding, reading?.catch(() => undefined)]);
    let sent = additions.map(sentOf);
    if (sent.includes(UNKNOWN))
      sent = await this.lookFor(request.notes.slice(0, sent.length), sent, known).catch(() => sent);
    if (sent.includes(UNKNOWN)) change.leaveOpen();
    change.added(
      sent.flatMap(({ noteId }, i) => {
        const content = { fields: request.notes[i]?.fields ?? {}, reviews: 0 };
        return noteId ? { ...addedNote(noteId, content), after: read?.get(noteId) } : [];
      }),
    );
    return sent;
  }

  /** What sending would give, with nothing written. */
  async rehearse(notes: NewNote[], firstField: string): Promise<Sent[]> {
    const refusals = await this.refusalsOf(notes);
    const firstFields = new Set<string>();
    return notes.map((note, index): Sent => {
      const refusal = refusals[index];
      if (refusal) return refusal;
      const first = fieldText(note.fields[firstField] ?? '').normalize();
      if (firstFields.has(first) && !note.options?.allowDuplicate) return DUPLICATE;
      firstFields.add(first);
      return { status: 'created' };
    });
  }

  /** Anki's refusal of each note as the collection stands, if it has one. */
  private async refusalsOf(notes: NewNote[]): Promise<(Sent | undefined)[]> {
    const verdicts = await this.collection.call('canAddNotesWithErrorDetail', { notes });
    return verdicts.map(({ canAdd, error = '' }) => (canAdd ? undefined : sentOf({ error })));
  }

  /** After a lost reply, a note was created if an equal one has appeared since `recentIds`. */
  private async lookFor(notes: NewNote[], sent: Sent[], recentIds: number[]): Promise<Sent[]> {
    // Asked first: a note that Anki refuses now, and that has not appeared after that, was refused then.
    const refusals = await this.refusalsOf(notes).catch(() => []);
    const known = new Set([...recentIds, ...sent.map(({ noteId }) => noteId)]);
    const newIds = (await this.recentIds()).filter((id) => !known.has(id)).sort((a, b) => a - b);
    const { found: appeared } = await lookUpNotes(this.collection, newIds);

    return notes.map(({ modelName, fields }, index) => {
      const outcome = sent[index] ?? UNKNOWN;
      if (outcome !== UNKNOWN) return outcome;
      const position = appeared.findIndex(
        (note) =>
          note.modelName === modelName &&
          Object.entries(fields).every(([name, value]) => sameStored(note.fields[name]?.value ?? '', value)),
      );
      const [match] = position === -1 ? [] : appeared.splice(position, 1);
      return match ? sentOf(match) : (refusals[index] ?? outcome);
    });
  }
}

function sentOf({ noteId, error }: Addition): Sent {
  if (noteId !== undefined) return { status: 'created', noteId };
  if (error === undefined) return UNKNOWN;
  const refusal = new Refusal(error);
  return refusal.kind === 'duplicate' ? DUPLICATE : { status: 'failed', error: refusal.message };
}
