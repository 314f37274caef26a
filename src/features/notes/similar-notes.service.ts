import { Injectable } from '@nestjs/common';
import { Collection, DAY_MS, fieldsOf, type NoteInfo } from '../../collection';
import { mapYielding } from '../../event-loop';
import { MIB } from '../../config/limits';
import { markedIn } from '../../content/headwords';
import type { CardText } from '../../content/similarity';
import { closest, SimilarityIndex } from '../../content/similarity-index';
import { fieldText, withoutSounds } from '../../content/text';
import { messageOf } from '../../errors';
import { count } from '../../toolkit';
import type { NoteOutcome } from './adding';
import type { Draft } from './draft';

/** The first read shows how large the notes are, so that the second can stay within bounds. */
const READ = { first: 1000, thenNotes: 30_000, thenCharacters: 16 * MIB };
/** No search shows a second edit on one day, so this many of the newest and of the edited notes are always reread. */
const WATCHED = 20;
const MAX_REREAD = 500;
const OTHER_FIELDS = { count: 4, characters: 100 };
const MAX_READ_CHARACTERS = 5000;
const STYLE_SHEET = /<style\b[^]*?(?:<\/style>|$)/gi;

/** The notes of the collection, kept in memory so that each new one can be compared with them all. */
@Injectable()
export class SimilarNotes {
  private readonly index = new SimilarityIndex();
  private edited = new Set<number>();
  private watched: number[] = [];
  private caughtUpAt = Date.now();

  constructor(private readonly collection: Collection) {}

  /** Gives a notice when not every note could be read. It never fails: a warning must not block an add. */
  async refresh(): Promise<string | undefined> {
    try {
      const left = await this.catchUp();
      if (left === 0) return undefined;
      return `The ${count(left, 'oldest note')} were not checked for similarity; each add reads more of them.`;
    } catch (error) {
      return `Similar notes could not be looked for. ${messageOf(error)}`;
    }
  }

  /** Reads the notes that these match once more, in case they were edited unnoticed. */
  async confirm(drafts: Draft[]): Promise<void> {
    const matches = drafts.flatMap(({ values }) => this.index.find(cardTextOf(values)));
    await this.read([...new Set(matches.map(({ id }) => id))]).catch(() => undefined);
  }

  /** Gives each outcome its similar notes, from the collection and from earlier in the batch. */
  annotate(outcomes: NoteOutcome[], drafts: Draft[]): void {
    const unsaved = new SimilarityIndex();
    for (const { index, values } of drafts) {
      const outcome = outcomes[index];
      if (!outcome || outcome.status === 'failed') continue;
      const card = cardTextOf(values);
      const matches = closest([
        ...this.index.find(card).map(({ id, text, score }) => ({ score, note: { noteId: id, text } })),
        ...unsaved.find(card).map(({ id, text, score }) => ({ score, note: { index: id, text } })),
      ]);
      if (matches.length > 0) outcome.similar = matches.map(({ note }) => note);

      if (outcome.noteId !== undefined) {
        this.index.set(outcome.noteId, card);
        this.watched = [outcome.noteId, ...this.watched].slice(0, 3 * WATCHED);
      } else if (outcome.status === 'created') {
        unsaved.set(index, card);
      }
    }
  }

  /** The note is read afresh next time. */
  forget(id: number): void {
    this.index.delete(id);
  }

  cards(): Map<number, CardText> {
    return this.index.cards();
  }

  /** Newest first. Gives the number of notes that are left for next time. `thorough` rereads recent edits too. */
  async catchUp({ thorough = false } = {}): Promise<number> {
    // A server may have been idle for days.
    const days = 2 + Math.floor((Date.now() - this.caughtUpAt) / DAY_MS);
    this.caughtUpAt = Date.now();
    const [all, edited, recent] = await Promise.all([
      this.collection.call('findNotes', { query: '' }),
      this.collection.call('findNotes', { query: `edited:${days} -added:2` }),
      thorough ? this.collection.call('findNotes', { query: 'edited:2' }) : [],
      this.read(this.watched),
    ]);
    for (const id of edited) if (!this.edited.has(id)) this.forget(id);
    this.watched = [all, edited].flatMap((ids) => newestFirst(ids).slice(0, WATCHED));
    this.edited = new Set(edited);
    this.index.retain(new Set(all));
    await this.read(newestFirst(recent.filter((id) => this.index.has(id))).slice(0, MAX_REREAD));

    const unread = newestFirst(all.filter((id) => !this.index.has(id)));
    const sample = await this.read(unread.splice(0, READ.first));
    const averageSize = JSON.stringify(sample).length / (sample.length || 1);
    await this.read(unread.splice(0, Math.min(READ.thenNotes, READ.thenCharacters / averageSize)));
    return unread.length;
  }

  async read(ids: number[]): Promise<NoteInfo[]> {
    if (ids.length === 0) return [];
    const notes = (await this.collection.call('notesInfo', { notes: ids })).filter(
      (note) => note !== undefined,
    );
    // Oldest first, so that the index, which favours its latest entries, favours the newest notes.
    await mapYielding(notes.toReversed(), (note) => this.index.set(note.noteId, cardTextOf(fieldsOf(note))));
    return notes;
  }
}

/** Takes the first two filled fields for the question and the answer. */
function cardTextOf(fields: string[]): CardText {
  if (fields[0]?.includes('::image-occlusion:')) return { question: '', answer: '' };
  const filled = fields.filter((field) => field.trim());
  // Many shared decks open with a serial number.
  const [question = '', answer = '', ...rest] =
    filled.length > 2 && /^\d+$/.test(filled[0] ?? '') ? filled.slice(1) : filled;
  const others = rest
    .filter((field) => field.length <= OTHER_FIELDS.characters && !/^\[sound:|<img/.test(field))
    .slice(0, OTHER_FIELDS.count);
  const marked = [question, answer, ...others].flatMap(markedIn);
  return {
    question: plainText(question),
    answer: plainText(answer),
    others: others.map(plainText),
    marked: marked.map(plainText),
  };
}

function plainText(field: string): string {
  const start = field.slice(0, MAX_READ_CHARACTERS);
  // Notes are compared by the thousand, and applying a field's own style sheet can take a whole pause.
  return withoutSounds(/[<&]/.test(start) ? fieldText(start.replace(STYLE_SHEET, '')) : start);
}

function newestFirst(ids: number[]): number[] {
  return ids.toSorted((a, b) => b - a);
}
