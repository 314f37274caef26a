import { Injectable } from '@nestjs/common';
import type { NoteInfo } from '../../anki/actions/notes';
import { AnkiClient } from '../../anki/client/anki-client';
import { literal } from '../../anki/search';
import { chunks } from '../history/lists';
import { NotesService } from '../notes/notes.service';

// Anki's window is frozen while it answers, so it gets to breathe between pages.
const PAGE = 2000;

/** Reads any number of notes, oldest first. */
@Injectable()
export class NoteReader {
  constructor(
    private readonly anki: AnkiClient,
    private readonly notes: NotesService,
  ) {}

  async ofTypes(names: string[]): Promise<NoteInfo[]> {
    if (names.length === 0) return [];
    const query = names.map((name) => literal('note', name)).join(' or ');
    return this.withIds(await this.anki.call('findNotes', { query }));
  }

  async withIds(ids: number[]): Promise<NoteInfo[]> {
    const notes: NoteInfo[] = [];
    for (const page of chunks(
      ids.toSorted((a, b) => a - b),
      PAGE,
    ))
      notes.push(...(await this.notes.read(page)).found);
    return notes;
  }
}
