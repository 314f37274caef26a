import { Injectable } from '@nestjs/common';
import type { NoteInfo } from '../../anki/actions/notes';
import { AnkiClient } from '../../anki/client/anki-client';
import { InputError, LostReplyError } from '../../errors';
import { quoteAll } from '../../toolkit';

export interface Lookup {
  found: NoteInfo[];
  unknown: number[];
}

@Injectable()
export class NotesService {
  constructor(private readonly anki: AnkiClient) {}

  /** A repeated id counts once. */
  async read(ids: number[]): Promise<Lookup> {
    const notes = [...new Set(ids)];
    const infos = await this.anki.call('notesInfo', { notes });
    return {
      found: infos.filter((info) => info !== undefined),
      unknown: notes.filter((_, index) => infos[index] === undefined),
    };
  }

  async get(id: number): Promise<NoteInfo> {
    const [note] = (await this.read([id])).found;
    if (!note) throw new InputError(unknownNotes([id]));
    return note;
  }

  /** Deletes the notes that exist, and gives them as they were. */
  async delete(ids: number[]): Promise<Lookup> {
    const before = await this.read(ids);
    const notes = before.found.map(({ noteId }) => noteId);
    if (notes.length === 0) return before;
    const areGone = async (): Promise<boolean> => (await this.read(notes)).found.length === 0;
    await confirmIfLost(this.anki.call('deleteNotes', { notes }), areGone);
    return before;
  }
}

export function unknownNotes(ids: number[]): string | undefined {
  return ids.length > 0 ? `No note has the id ${quoteAll(ids)}. findNotes gives note ids.` : undefined;
}

/** A write whose reply was lost has succeeded if its effect can be seen. Otherwise the outcome stays unknown. */
export async function confirmIfLost(
  write: Promise<unknown>,
  happened: () => Promise<boolean>,
): Promise<void> {
  try {
    await write;
  } catch (error) {
    if (!(error instanceof LostReplyError && (await happened().catch(() => false)))) throw error;
  }
}
