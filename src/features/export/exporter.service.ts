import { chmod } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import {
  allOf,
  AnkiPackage,
  Collection,
  eachNote,
  fieldEntries,
  type NoteInfo,
  OtherComputerError,
  whyNoMatch,
} from '../../collection';
import { InputError, UnavailableError } from '../../errors';
import type { ExportedNote } from '../../formats/writing/types';
import { count, sentences } from '../../toolkit';
import { type Exported, type ExportFormat, withoutProgress, writeNewFile, writeText } from './files';

const ONLY_TEXT = 'It has no schedules or media files. To keep those, export as apkg.';

@Injectable()
export class Exporter {
  constructor(private readonly collection: Collection) {}

  /** Without `history`, a package is for someone else. */
  async export(query: string, format: ExportFormat, folder: string, history = true): Promise<Exported> {
    const ids = await this.collection.call('findNotes', { query: allOf(query) });
    if (ids.length === 0 && !query.trim()) throw new InputError('There are no cards to export yet.');
    if (ids.length === 0) throw new InputError(await whyNoMatch(this.collection, query));
    try {
      const exported = await writeNewFile(folder, format, (path) => this.write(ids, path, format));
      return format === 'apkg' && !history ? await withoutProgress(exported) : exported;
    } catch (error) {
      if (!(error instanceof OtherComputerError)) throw error;
      throw new UnavailableError(`${error.message} Export as csv or markdown, or use File > Export in Anki.`);
    }
  }

  private async write(ids: number[], path: string, format: ExportFormat): Promise<Omit<Exported, 'path'>> {
    if (format === 'apkg') return this.writePackage(ids, path);
    const notes = await this.read(ids);
    if (format !== 'xlsx') return { count: await writeText(notes, path, format), message: ONLY_TEXT };
    const { writeWorkbook } = await import('../../formats/writing/xlsx');
    return { count: notes.length, message: sentences(await writeWorkbook(notes, path), ONLY_TEXT) };
  }

  private async writePackage(notes: number[], path: string): Promise<Omit<Exported, 'path'>> {
    await this.collection.call('exportNotes', { notes, path });
    await chmod(path, 0o600);
    return AnkiPackage.with(path, (exported) => {
      const [{ reviews = 0 } = {}] = exported.sqlite.all<{ reviews: number }>(
        'SELECT count() AS reviews FROM revlog WHERE ease',
      );
      return {
        count: exported.notes().length,
        message:
          reviews > 0
            ? `It holds ${count(reviews, 'review')}, which Anki takes with "Import any learning progress". For someone else, pass history false.`
            : undefined,
      };
    });
  }

  private async read(ids: number[]): Promise<ExportedNote[]> {
    const notes: NoteInfo[] = [];
    for await (const note of eachNote(this.collection, ids)) notes.push(note);
    const homes = await this.collection.call('homeDecks', { cards: notes.map(({ cards }) => cards[0] ?? 1) });
    return notes.map((note, i) => ({
      noteType: note.modelName,
      deck: homes[i]?.deck.name ?? '',
      tags: note.tags,
      fields: fieldEntries(note).map(([name, html]) => ({ name, html })),
    }));
  }
}
