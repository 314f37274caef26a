import { Injectable } from '@nestjs/common';
import type { NewNote } from '../../anki/actions/notes';
import { AnkiClient } from '../../anki/client/anki-client';
import { AnkiError, isAnkiError, onAnkiError } from '../../anki/client/anki-error';
import { fieldText } from '../../content/text';
import { LostReplyError, messageOf } from '../../errors';
import type { NoteOutcome } from './adding';
import { sameStored } from './note-checks';
import { NotesService } from './notes.service';

export type Sent = Pick<NoteOutcome, 'status' | 'noteId' | 'reason' | 'error'>;

/** Two days, so that Anki's day may roll over meanwhile. */
export const RECENT_NOTES = 'added:2';

const DUPLICATE: Sent = { status: 'skipped', reason: 'duplicate' };

/** Hands checked notes to Anki and finds out what became of each. */
@Injectable()
export class NoteSender {
  constructor(
    private readonly anki: AnkiClient,
    private readonly notes: NotesService,
  ) {}

  /** Ask before `send`. */
  recentIds(): Promise<number[]> {
    return this.anki.call('findNotes', { query: RECENT_NOTES });
  }

  /** One request. Anki's own `addNotes` would discard them all for one refusal. */
  async send(notes: NewNote[], recentIds: number[]): Promise<Sent[]> {
    const sent = await Promise.all(
      notes.map((note) => this.anki.call('addNote', { note }).then(created, refused)),
    );
    if (!sent.some(({ status }) => status === 'unknown')) return sent;
    return this.lookFor(notes, sent, recentIds).catch(() => sent);
  }

  /** What `send` would give, with nothing written. */
  async rehearse(notes: NewNote[], firstField: string): Promise<Sent[]> {
    const verdicts = await this.ask(notes);
    const firstFields = new Set<string>();
    return notes.map((note, index): Sent => {
      const refusal = verdicts[index];
      if (refusal) return refusal;
      const first = fieldText(note.fields[firstField] ?? '').normalize();
      if (firstFields.has(first) && !note.options?.allowDuplicate) return DUPLICATE;
      firstFields.add(first);
      return { status: 'created' };
    });
  }

  /** Anki's refusal of each note as the collection stands, if it has one. */
  private async ask(notes: NewNote[]): Promise<(Sent | undefined)[]> {
    return this.anki.call('canAddNotesWithErrorDetail', { notes }).then(
      (verdicts) =>
        verdicts.map(({ canAdd, error = '' }) => (canAdd ? undefined : refused(new AnkiError(error)))),
      onAnkiError('unsupported', () => this.askOlderAddon(notes)),
    );
  }

  /** It gives no reason, but a note that has passed our checks can only be a duplicate. */
  private async askOlderAddon(notes: NewNote[]): Promise<(Sent | undefined)[]> {
    const verdicts = await this.anki.call('canAddNotes', { notes });
    return verdicts.map((canAdd) => (canAdd ? undefined : DUPLICATE));
  }

  /** After a lost reply, a note was created if an equal one has appeared since `recentIds`. */
  private async lookFor(notes: NewNote[], sent: Sent[], recentIds: number[]): Promise<Sent[]> {
    // Asked first: a note that Anki refuses now, and that has not appeared after that, was refused then.
    const refusals = await this.ask(notes).catch(() => []);
    const known = new Set([...recentIds, ...sent.map(({ noteId }) => noteId)]);
    const newIds = (await this.recentIds()).filter((id) => !known.has(id)).sort((a, b) => a - b);
    const { found: appeared } = await this.notes.read(newIds);

    return notes.map(({ modelName, fields }, index) => {
      const outcome = sent[index] ?? DUPLICATE;
      if (outcome.status !== 'unknown') return outcome;
      const position = appeared.findIndex(
        (note) =>
          note.modelName === modelName &&
          Object.entries(fields).every(([name, value]) => sameStored(note.fields[name]?.value ?? '', value)),
      );
      const [match] = position === -1 ? [] : appeared.splice(position, 1);
      return match ? created(match.noteId) : (refusals[index] ?? outcome);
    });
  }
}

function created(noteId: number): Sent {
  return { status: 'created', noteId };
}

function refused(error: unknown): Sent {
  if (isAnkiError(error, 'duplicate')) return DUPLICATE;
  return { status: error instanceof LostReplyError ? 'unknown' : 'failed', error: messageOf(error) };
}
