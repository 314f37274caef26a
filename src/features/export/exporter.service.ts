import { randomBytes } from 'node:crypto';
import { chmod, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { allOf, AnkiClient, AnkiPackage, eachNote, fieldEntries, OtherComputerError } from '../../anki';
import type { NoteInfo } from '../../anki';
import { homeFolder } from '../../config/home';
import { Settings } from '../../config/settings';
import { InputError, UnavailableError } from '../../errors';
import type { ExportedNote } from '../../formats/writing/types';
import { quote } from '../../toolkit';

const EXTENSIONS = { apkg: 'apkg', csv: 'csv', markdown: 'md' };
export type ExportFormat = keyof typeof EXTENSIONS;

@Injectable()
export class Exporter {
  constructor(
    private readonly anki: AnkiClient,
    private readonly settings: Settings,
  ) {}

  async export(query: string, format: ExportFormat): Promise<{ path: string; count: number }> {
    const ids = await this.anki.call('findNotes', { query: allOf(query) });
    if (ids.length === 0)
      throw new InputError(`No note matches ${quote(query)}. Try the search with findNotes.`);
    const stamp = new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-');
    const name = `notes-${stamp}-${randomBytes(4).toString('hex')}.${EXTENSIONS[format]}`;
    const path = join(await homeFolder(this.settings, 'exports'), name);
    try {
      const count =
        format === 'apkg' ? await this.writePackage(ids, path) : await this.writeText(ids, path, format);
      return { path, count };
    } catch (error) {
      // Half a file must not pass for a backup.
      await rm(path, { force: true });
      if (!(error instanceof OtherComputerError)) throw error;
      throw new UnavailableError(`${error.message} Export as csv or markdown, or use File > Export in Anki.`);
    }
  }

  private async writePackage(notes: number[], path: string): Promise<number> {
    await this.anki.call('exportNotes', { notes, path });
    await chmod(path, 0o600);
    return AnkiPackage.with(path, (exported) => exported.notes().length);
  }

  private async writeText(ids: number[], path: string, format: ExportFormat): Promise<number> {
    const notes = await this.read(ids);
    const text =
      format === 'csv'
        ? (await import('../../formats/writing/csv')).toCsv(notes)
        : await (await import('../../formats/writing/markdown')).toMarkdown(notes);
    await writeFile(path, text, { flag: 'wx', mode: 0o600 });
    return notes.length;
  }

  private async read(ids: number[]): Promise<ExportedNote[]> {
    const notes: NoteInfo[] = [];
    for await (const note of eachNote(this.anki, ids)) notes.push(note);
    const homes = await this.anki.call('homeDecks', { cards: notes.map(({ cards }) => cards[0] ?? 1) });
    return notes.map((note, i) => ({
      noteType: note.modelName,
      deck: homes[i]?.deck.name ?? '',
      tags: note.tags,
      fields: fieldEntries(note).map(([name, html]) => ({ name, html })),
    }));
  }
}
