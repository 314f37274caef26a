import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { AnkiClient } from '../../anki/client/anki-client';
import { homeDecks } from '../../anki/home-decks';
import { allOf } from '../../anki/search';
import { homeFolder } from '../../config/home';
import { Settings } from '../../config/settings';
import { InputError, UnavailableError } from '../../errors';
import { quote } from '../../toolkit';
import { NoteReader } from '../import/note-reader.service';
import { OtherComputerError, PackageFiles } from '../import/package-files.service';
import type { ExportedNote } from './writing/types';

const EXTENSIONS = { apkg: 'apkg', csv: 'csv', markdown: 'md' };
export type ExportFormat = keyof typeof EXTENSIONS;

@Injectable()
export class Exporter {
  constructor(
    private readonly anki: AnkiClient,
    private readonly settings: Settings,
    private readonly reader: NoteReader,
    private readonly packages: PackageFiles,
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

  private writePackage(ids: number[], path: string): Promise<number> {
    return this.packages.export(ids, async (exported) => {
      await exported.save(path);
      return exported.notes().length;
    });
  }

  private async writeText(ids: number[], path: string, format: ExportFormat): Promise<number> {
    const notes = await this.read(ids);
    const text =
      format === 'csv'
        ? (await import('./writing/csv')).toCsv(notes)
        : await (await import('./writing/markdown')).toMarkdown(notes);
    await writeFile(path, text, { flag: 'wx', mode: 0o600 });
    return notes.length;
  }

  private async read(ids: number[]): Promise<ExportedNote[]> {
    const notes = await this.reader.withIds(ids);
    const firstCards = notes.flatMap((note) => note.cards.slice(0, 1));
    const { homes } = await homeDecks(this.anki, firstCards);
    return notes.map(({ modelName, cards, tags, fields }) => ({
      noteType: modelName,
      deck: homes.get(cards[0] ?? 0) ?? '',
      tags,
      fields: Object.entries(fields)
        .sort(([, a], [, b]) => a.order - b.order)
        .map(([name, { value }]) => ({ name, html: value })),
    }));
  }
}
