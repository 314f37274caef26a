import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { countBy, difference, intersectionBy, omit } from 'es-toolkit';
import {
  allMediaNames,
  AnkiPackage,
  Collection,
  FIELD_SEPARATOR,
  literal,
  noteIds,
  type NoteRow,
  QUEUE,
} from '../../collection';
import { mediaKey } from '../../content/media-names';
import { InputError } from '../../errors';
import type { Change } from '../../journal';
import { count, quote } from '../../toolkit';
import { DecksService } from '../decks';
import { mediaFiles } from '../media';
import { expectedTypes, recordNewTypes } from '../note-types';
import { addedNote, type NoteContent, recordCopiedReviews, wholeNotes } from '../notes';
import { fieldExamples, MAX_EXAMPLES } from './examples';
import { placeDecks } from './package-decks';
import { type Matches, PackageMatcher } from './package-matcher.service';
import { fitMedia } from './package-media';
import { packageReading } from './package-reading';
import type { ImportJob, ImportOutcome } from './report';

const NEW_GUIDS =
  "Anki could not show its notes' hidden ids, so these get new ones and none of yours can be changed. Import later versions of this package with import_notes too, since Anki itself would add its notes again.";

/** Imports a copy of a package, edited so that Anki changes nothing that the user already has. */
@Injectable()
export class PackageImporter {
  constructor(
    private readonly collection: Collection,
    private readonly decks: DecksService,
    private readonly matcher: PackageMatcher,
  ) {}

  async import(path: string, job: ImportJob): Promise<ImportOutcome> {
    if (job.deckName) await this.decks.findHome(job.deckName);
    return AnkiPackage.withChecked(path, async (copy) => {
      const outcome = { ...emptyOutcome(), ...packageReading(path, copy) };
      const notes = copy.notes();
      if (notes.length === 0) throw new InputError('The package holds no notes. Export it again.');
      const matches = await this.matcher.match(notes, copy);
      const { pairings, overlap } = matches;
      const fresh = sortOut(notes, copy, matches, outcome);
      job.onOutline?.({
        examples: fieldExamples(fresh.slice(0, MAX_EXAMPLES).map(({ flds }) => flds.split(FIELD_SEPARATOR))),
      });

      copy.keepNotes(fresh.map((note) => note.id));
      copy.emptyFilteredDecks();
      outcome.noteTypes = fresh.map((note) => pairings.get(note.mid)?.theirs.name ?? '');
      const decks = await placeDecks(this.collection, copy, overlap?.descriptions ?? [], job.deckName);
      outcome.decks = decks.names;
      outcome.created = fresh.length;
      outcome.cards = copy.cards().length;
      outcome.newCards = copy.cards().filter(({ queue }) => queue === QUEUE.new).length;
      if (fresh.length > 0) {
        outcome.messages.push(
          `They have ${count(outcome.cards, 'card')}, ${count(copy.reviews().length, 'past review')} and ${count(copy.media.size, 'media file')}.`,
          await fitMedia(this.collection, copy),
          overlap ? undefined : NEW_GUIDS,
        );
      }
      if (job.change && fresh.length > 0) {
        protect(copy, matches, job.tags);
        const recordDecks = await this.decks.watch(outcome.decks, job.change);
        const { arrived, types } = await this.send(copy, job.change)
          .then((sent) => decks.assignPresets().then(() => sent))
          .finally(recordDecks);
        outcome.created = arrived.length;
        outcome.noteTypes = await this.typesOf(arrived, types);
      }
      outcome.skipped = outcome.skippedLines.length + fresh.length - outcome.created;
      return outcome;
    });
  }

  /** Gives the notes that arrived, and Anki's note types afterwards. */
  private async send(copy: AnkiPackage, change: Change): Promise<{ arrived: number[]; types: string[] }> {
    const look = (): Promise<[string[], Record<string, number>]> =>
      Promise.all([
        copy.media.size > 0 ? allMediaNames(this.collection) : [],
        this.collection.call('modelNamesAndIds'),
      ]);
    const [[oldFiles, oldTypes], oldNotes] = await Promise.all([
      look(),
      this.collection.call('findNotes', { query: '' }),
    ]);
    // Anki keeps the package's ids unless they are taken. Its file names are all free.
    await change.expect([
      ...wholeNotes.of(
        difference(
          copy.notes().map(({ id }) => id),
          oldNotes,
        ),
      ),
      ...mediaFiles.of([...copy.media.keys()]),
      ...expectedTypes(
        difference(
          copy.catalogue.noteTypes().map(({ name }) => name),
          Object.keys(oldTypes),
        ),
      ),
    ]);
    const arrived = await this.collection.importPackage(copy);
    const contents = contentsOf(copy);
    change.added(arrived.map((id) => addedNote(id, contents.get(id))));
    const [files, types] = await look();
    change.added(
      mediaFiles.of(intersectionBy(difference(files, oldFiles), [...copy.media.keys()], mediaKey)),
    );
    const until = copy.reviews().at(-1)?.id;
    if (until !== undefined && arrived.length > 0) {
      const cards = await this.collection.call('findCards', { query: noteIds(arrived) });
      await recordCopiedReviews(this.collection, { cards, until }, change);
    }
    await recordNewTypes(this.collection, omit(types, Object.keys(oldTypes)), change);
    return { arrived, types: Object.keys(types) };
  }

  private async typesOf(notes: number[], names: string[]): Promise<string[]> {
    const found = await Promise.all(
      names.map((name) => this.collection.call('findNotes', { query: literal('note', name) })),
    );
    const wanted = new Set(notes);
    return names.filter((_, at) => found[at]?.some((id) => wanted.has(id)));
  }
}

function contentsOf(copy: AnkiPackage): Map<number, NoteContent> {
  const noteOf = new Map(copy.cards().map(({ id, nid }) => [id, nid]));
  const answers = copy.reviews().filter(({ ease }) => ease > 0);
  const reviews = countBy(answers, ({ cid }) => noteOf.get(cid) ?? 0);
  return new Map(
    copy
      .notes()
      .map(({ id, flds }) => [id, { fields: flds.split(FIELD_SEPARATOR), reviews: reviews[id] ?? 0 }]),
  );
}

/** The notes to import. The others go into `outcome`. */
function sortOut(notes: NoteRow[], copy: AnkiPackage, matches: Matches, outcome: ImportOutcome): NoteRow[] {
  const withCards = new Set(copy.cards().map((card) => card.nid));
  const fresh: NoteRow[] = [];
  for (const [index, note] of notes.entries()) {
    const line = index + 1;
    const own = matches.edited.get(note);
    if (!matches.pairings.has(note.mid) || !withCards.has(note.id)) {
      const front = quote(note.flds.split(FIELD_SEPARATOR)[0]);
      outcome.problems.push({ line, reason: `The package lacks the note type or the cards of ${front}.` });
    } else if (own || matches.equal.has(note)) {
      outcome.skippedLines.push(line);
      if (own)
        outcome.notices.push({ line, reason: `Your note ${own} differs from the package's, and was kept.` });
    } else {
      fresh.push(note);
    }
  }
  return fresh;
}

function protect(copy: AnkiPackage, { pairings, overlap }: Matches, tags: string[]): void {
  copy.backdate();
  for (const { theirs, id, isOurs } of pairings.values()) {
    if (isOurs) copy.catalogue.matchByName(theirs.id);
    if (id === theirs.id) continue;
    copy.catalogue.renumberNoteType(theirs.id, id);
    copy.sqlite.run('UPDATE notes SET mid = ? WHERE mid = ?', id, theirs.id);
  }
  if (!overlap) copy.sqlite.run('UPDATE notes SET guid = ? || id', randomBytes(6).toString('base64'));
  if (tags.length > 0) copy.sqlite.run('UPDATE notes SET tags = tags || ?', ` ${tags.join(' ')} `);
}

function emptyOutcome(): Omit<ImportOutcome, 'read' | 'firstNotes'> {
  return {
    ...{ created: 0, cards: 0, skipped: 0, remaining: 0, skippedLines: [], problems: [], notices: [] },
    ...{ decks: [], noteTypes: [], messages: [] },
  };
}
