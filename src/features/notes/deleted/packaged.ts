import { randomUUID } from 'node:crypto';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { groupBy, uniqBy } from 'es-toolkit';
import {
  allMediaNames,
  AnkiPackage,
  DEFAULT_DECK_ID,
  dueAtHome,
  FIELD_SEPARATOR,
  findModel,
  LEAVES_FILTERED_DECK,
  missingMedia,
} from '../../../collection';
import type { Collection, Deck, NoteInfo, PackageNoteType, Placement } from '../../../collection';
import { mediaKey } from '../../../content/media-names';
import { UnavailableError } from '../../../errors';
import { type Backup, keysOf, type Restoring } from '../../../journal';
import { quote, quoteAll } from '../../../toolkit';
import { cardMarks } from '../../cards';
import { homeAgain } from '../../decks';
import { fitFields } from '../note-fields.kind';
import type { Revival } from '../whole-notes.kind';

// Deleted notes come back from a package, with their ids, scheduling and FSRS memory. Anki never deletes their log.

interface PackagedCard {
  id: number;
  deck: Deck;
  due: number;
  flags: number;
}

export interface PackagedNote {
  file: string;
  cards: PackagedCard[];
}

export async function keepPackaged(
  collection: Collection,
  notes: NoteInfo[],
  backup: Backup<number, PackagedNote>,
): Promise<void> {
  const file = `${randomUUID()}.apkg`;
  const path = join(await backup.folder(), file);
  const cards = notes.flatMap((note) => note.cards);
  // Before 26.09, Anki's export clears flags.
  const [homes, marks] = await Promise.all([
    collection.call('homeDecks', { cards }),
    cardMarks.read(collection, cards),
  ]);
  await collection.call('exportNotes', { notes: notes.map(({ noteId }) => noteId), path, changing: cards });

  await chmod(path, 0o600);
  const rows = new Map(
    (await AnkiPackage.with(path, (opened) => opened.cards())).map((row) => [row.id, row]),
  );
  const packaged = new Map<number, PackagedCard>();
  for (const [i, id] of cards.entries()) {
    const [row, home] = [rows.get(id), homes[i]];
    if (!row || !home) {
      throw new UnavailableError(
        "Nothing was changed, because Anki's backup lacked some of the cards. Try again.",
      );
    }
    if (home.isLent) backup.warn(LEAVES_FILTERED_DECK);
    packaged.set(id, { id, deck: home.deck, due: dueAtHome(row), flags: marks[i]?.flag ?? 0 });
  }
  for (const note of notes)
    backup.keep(note.noteId, { file, cards: note.cards.flatMap((id) => packaged.get(id) ?? []) });
}

export async function restorePackaged(
  collection: Collection,
  revivals: (Pick<Revival<PackagedNote>, 'key' | 'kept'> & { livesOn?: boolean })[],
  restoring: Restoring,
): Promise<void> {
  for (const [file, group] of Object.entries(groupBy(revivals, ({ kept }) => kept.file))) {
    await AnkiPackage.with(join(restoring.folder, file), async (copy) => {
      copy.keepNotes(keysOf(group));
      copy.catalogue.backdateNoteTypes();
      for (const noteType of copy.catalogue.noteTypes())
        await fitNoteType(collection, copy, noteType, restoring);
      const present = new Set(copy.cards().map(({ id }) => id));
      if (present.size === 0) return;

      const cards = group.flatMap(({ kept }) => kept.cards).filter(({ id }) => present.has(id));
      await dropMediaThatExists(collection, copy);
      await warnOfMissingMedia(collection, copy, restoring);
      const returning = new Set(keysOf(group.filter(({ livesOn }) => !livesOn)));
      await collection.restorePackage(copy, await placementsOf(collection, cards), returning);
    });
  }
}

/** Makes the package's note type match today's, which Anki would otherwise alter or copy. */
async function fitNoteType(
  collection: Collection,
  copy: AnkiPackage,
  old: PackageNoteType,
  restoring: Restoring,
): Promise<void> {
  const model = await findModel(collection, old.id);
  if (!model) return;
  const names = model.flds.map(({ name }) => name);
  const notes = copy.notes().filter(({ mid }) => mid === old.id);
  const matched = notes.map(({ id, flds }) => ({
    id,
    ...fitFields(old.fields, flds.split(FIELD_SEPARATOR), names),
  }));

  const lost = matched.find(({ lost }) => lost.length > 0)?.lost[0];
  const lacksTemplate = old.templates.some((name, i) => {
    // As Anki pairs them: by id where both have one, and else by name.
    const id = old.templateIds?.[i];
    return !model.tmpls.some((template) => (id && template.id ? template.id === id : template.name === name));
  });
  if (lost !== undefined) {
    restoring.warn(
      `${quote(model.name)} no longer has the field ${quote(lost)}. ` +
        (restoring.force
          ? 'Its text was left out.'
          : 'Bring it back first, or pass force to leave its text out.'),
    );
  }
  if (lacksTemplate) {
    restoring.warn(
      `${quote(model.name)} has lost a card template. Restoring its notes ${restoring.force ? 'added' : 'needs force, adds'} it again and forces a one-way sync.`,
    );
  }
  if ((lost !== undefined || lacksTemplate) && !restoring.force) {
    restoring.postpone();
    return copy.keepNotes(copy.notes().flatMap(({ id, mid }) => (mid === old.id ? [] : [id])));
  }

  copy.catalogue.replaceFields(old.id, names);
  copy.sqlite.runEach(
    'UPDATE notes SET flds = ? WHERE id = ?',
    matched.map(({ id, values }) => [values.join(FIELD_SEPARATOR), id]),
  );
}

async function placementsOf(collection: Collection, cards: PackagedCard[]): Promise<Placement[]> {
  const decks = uniqBy(
    cards.map(({ deck }) => deck),
    ({ id }) => id,
  );
  const homes = new Map(
    await Promise.all(decks.map(async (deck) => [deck.id, (await homeAgain(collection, deck))?.id] as const)),
  );
  return cards.map(({ deck, ...card }) => ({ ...card, did: homes.get(deck.id) ?? DEFAULT_DECK_ID }));
}

/** Only backups by earlier releases hold media. A file that has been replaced since would arrive under a new name, and the notes would be rewritten to use it. */
async function dropMediaThatExists(collection: Collection, copy: AnkiPackage): Promise<void> {
  if (copy.media.size === 0) return;
  const present = new Set((await allMediaNames(collection)).map(mediaKey));
  for (const name of copy.media.keys()) if (present.has(mediaKey(name))) copy.media.delete(name);
}

async function warnOfMissingMedia(
  collection: Collection,
  copy: AnkiPackage,
  restoring: Restoring,
): Promise<void> {
  const texts = copy.notes().map(({ flds }) => flds);
  const missing = (await missingMedia(collection, texts)).filter((name) => !copy.media.has(name));
  if (missing.length === 0) return;
  restoring.warn(
    `The media folder lacks ${quoteAll(missing)}. Undo the change that deleted a file, or restore it in Anki's Tools > Check Media.`,
  );
}
