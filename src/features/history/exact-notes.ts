import { join } from 'node:path';
import type { AnkiClient } from '../../anki/client/anki-client';
import { onAnkiError } from '../../anki/client/anki-error';
import { type Deck, DEFAULT_DECK_ID } from '../../anki/decks';
import { AnkiPackage } from '../../anki/apkg/anki-package';
import type { PackageNoteType } from '../../anki/apkg/catalogue';
import { FIELD_SEPARATOR } from '../../anki/apkg/rows';
import { quote } from '../../toolkit';
import { dueAtHome } from './card-values';
import { isFiltered, LEAVES_FILTERED_DECK } from './kinds/card-decks';
import { cardMarks } from './kinds/card-marks';
import type { Revival } from './kinds/whole-notes';
import { groupBy, keysOf } from './lists';
import { fitFields } from './fit-fields';
import type { Exported, NotePackages, Placement } from './note-packages';
import type { Backup, Restoring } from './things';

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

export async function keepExactly(
  anki: AnkiClient,
  { file, cards }: Exported,
  backup: Backup<number, PackagedNote>,
): Promise<void> {
  // Before 26.09, Anki's export clears flags.
  const [names, marks] = await Promise.all([
    deckNamesById(anki),
    cardMarks(anki).read(cards.map(({ id }) => id)),
  ]);
  const flags = new Map(cards.map(({ id }, i) => [id, marks[i]?.flag ?? 0]));
  if (cards.some(({ odid }) => odid)) backup.warn(LEAVES_FILTERED_DECK);
  for (const [note, rows] of groupBy(cards, ({ nid }) => nid)) {
    const kept = rows.map((row) => {
      const id = row.odid || row.did;
      return {
        id: row.id,
        deck: { id, name: names.get(id) ?? 'Default' },
        due: dueAtHome(row),
        flags: flags.get(row.id) ?? 0,
      };
    });
    backup.keep(note, { file, cards: kept });
  }
}

export async function restoreExactly(
  anki: AnkiClient,
  packages: NotePackages,
  revivals: Revival<PackagedNote>[],
  restoring: Restoring,
): Promise<void> {
  for (const [file, group] of groupBy(revivals, ({ kept }) => kept.file)) {
    await AnkiPackage.with(join(restoring.folder, file), async (copy) => {
      copy.keepNotes(keysOf(group));
      copy.catalogue.backdateNoteTypes();
      for (const noteType of copy.catalogue.noteTypes()) await fitNoteType(anki, copy, noteType, restoring);
      const present = new Set(copy.cards().map(({ id }) => id));
      if (present.size === 0) return;

      const cards = group.flatMap(({ kept }) => kept.cards).filter(({ id }) => present.has(id));
      await dropMediaThatExists(anki, copy);
      await packages.import(copy, await placementsOf(anki, cards), restoring.folder);
    });
  }
}

/** Makes the package's note type match today's, which Anki would otherwise alter or copy. */
async function fitNoteType(
  anki: AnkiClient,
  copy: AnkiPackage,
  old: PackageNoteType,
  restoring: Restoring,
): Promise<void> {
  const [model] = await anki
    .call('findModelsById', { modelIds: [old.id] })
    .catch(onAnkiError('notFound', () => []))
    .catch(onAnkiError('unsupported', () => []));
  if (!model) return;
  const names = model.flds.map(({ name }) => name);
  const notes = copy.notes().filter(({ mid }) => mid === old.id);
  const matched = notes.map(({ id, flds }) => ({
    id,
    ...fitFields(old.fields, flds.split(FIELD_SEPARATOR), names),
  }));

  const lost = matched.find(({ lost }) => lost.length > 0)?.lost[0];
  const lacksTemplate = model.tmpls.length < old.templates.length;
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

/** A deck that has been renamed is still home. One that has been deleted is created again. */
async function placementsOf(anki: AnkiClient, cards: PackagedCard[]): Promise<Placement[]> {
  const existing = await deckNamesById(anki);
  const idNow = async ({ id, name }: Deck): Promise<number> => {
    if (existing.has(id)) return id;
    return (await isFiltered(anki, name)) ? DEFAULT_DECK_ID : anki.call('createDeck', { deck: name });
  };
  const homes = new Map<number, number>();
  for (const { deck } of cards) if (!homes.has(deck.id)) homes.set(deck.id, await idNow(deck));
  return cards.map(({ deck, ...card }) => ({ ...card, did: homes.get(deck.id) ?? DEFAULT_DECK_ID }));
}

/** A file that has been replaced since would arrive under a new name, and the notes would be rewritten to use it. */
async function dropMediaThatExists(anki: AnkiClient, copy: AnkiPackage): Promise<void> {
  if (copy.media.size === 0) return;
  for (const name of await anki.call('getMediaFilesNames', { pattern: '*' })) copy.media.delete(name);
}

async function deckNamesById(anki: AnkiClient): Promise<Map<number, string>> {
  return new Map(Object.entries(await anki.call('deckNamesAndIds')).map(([name, id]) => [id, name]));
}
