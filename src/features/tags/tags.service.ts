import { Injectable } from '@nestjs/common';
import type { NoteInfo } from '../../anki/actions/notes';
import { AnkiClient } from '../../anki/client/anki-client';
import { InputError } from '../../errors';
import { quoteAll } from '../../toolkit';
import { hasTag } from './tag-names';

export interface TagEdit {
  notesAffected: number;
  /** The tags that some note gained, and that some note lost. */
  gained: string[];
  lost: string[];
  notFound?: number[];
}

@Injectable()
export class TagsService {
  constructor(private readonly anki: AnkiClient) {}

  /** Runs a write on those of the notes that exist, and reports what it really changed. */
  async edit(ids: number[], write: (notes: number[]) => Promise<unknown>): Promise<TagEdit> {
    const wanted = [...new Set(ids)];
    const before = await this.read(wanted);
    const notFound = wanted.filter((id) => !before.has(id));
    if (before.size === 0)
      throw new InputError(`No note has the id ${quoteAll(notFound)}. findNotes gives note ids.`);

    const notes = [...before.keys()];
    const [, after] = await Promise.all([write(notes), this.read(notes)]);
    const changes = notes.map((id) => {
      const [old = [], now = []] = [before.get(id)?.tags, after.get(id)?.tags];
      return { gained: now.filter((tag) => !hasTag(old, tag)), lost: old.filter((tag) => !hasTag(now, tag)) };
    });
    return {
      notesAffected: changes.filter(({ gained, lost }) => gained.length + lost.length > 0).length,
      gained: [...new Set(changes.flatMap(({ gained }) => gained))],
      lost: [...new Set(changes.flatMap(({ lost }) => lost))],
      notFound: notFound.length > 0 ? notFound : undefined,
    };
  }

  private async read(notes: number[]): Promise<Map<number, NoteInfo>> {
    const found = await this.anki.call('notesInfo', { notes });
    return new Map(found.flatMap((note) => (note ? [[note.noteId, note]] : [])));
  }
}
