import type { NewNote, NoteInfo } from '../../anki/actions/notes';
import type { AnkiClient } from '../../anki/client/anki-client';
import { homeDecks } from '../../anki/home-decks';
import { allOf, literal, noteIds } from '../../anki/search';
import { quote, quoteAll } from '../../toolkit';
import { type CardValues, scheduleOf, setValues } from './card-values';
import { readNoteType } from './kinds/note-types';
import { fieldsIn, tagsIn } from './kinds/notes';
import type { Revival } from './kinds/whole-notes';
import { groupBy } from './lists';
import { fitFields } from './fit-fields';
import type { Backup, Restoring } from './things';

// When Anki will not export a package, a deleted note can only be added anew.

export interface DescribedNote {
  file?: undefined;
  deletedAt: number;
  cards: { ord: number; deck: string; values: CardValues }[];
}

export async function keepDescription(
  anki: AnkiClient,
  notes: NoteInfo[],
  backup: Backup<number, DescribedNote>,
): Promise<void> {
  backup.warn(
    'Anki could not export a backup, so an undo brings these notes back with new ids, and without their review history or FSRS memory.',
  );
  const ids = notes.flatMap(({ cards }) => cards);
  const [infos, { homes, lent }] = await Promise.all([
    anki.call('cardsInfo', { cards: ids }),
    homeDecks(anki, ids),
  ]);
  const cards = infos.flatMap((card) => card ?? []);
  for (const { noteId } of notes) {
    const its = cards
      .filter(({ note }) => note === noteId)
      .map((card) => {
        // A filtered deck hides the due value behind a negative one. Day 0 makes the card due at once.
        const due = lent.includes(card.cardId) ? Math.max(card.due, 0) : card.due;
        const values = { ...scheduleOf(card), due, flags: card.flags ?? 0 };
        return { ord: card.ord, deck: homes.get(card.cardId) ?? card.deckName, values };
      });
    backup.keep(noteId, { deletedAt: Date.now(), cards: its });
  }
}

export async function addAgain(
  anki: AnkiClient,
  revivals: Revival<DescribedNote>[],
  restoring: Restoring,
): Promise<void> {
  for (const [modelName, group] of groupBy(revivals, ({ target }) => target['note type'])) {
    const names = (await readNoteType(anki, modelName))?.fields ?? [];
    const newer = await notesAddedSince(anki, modelName, group[0]?.kept.deletedAt ?? 0);
    const added = await Promise.all(
      group.map(async ({ target, kept }) => {
        const old = new Map(fieldsIn(target));
        const { values, lost } = fitFields([...old.keys()], [...old.values()], names);
        if (lost.length > 0) restoring.warn(`${quote(modelName)} no longer has the field ${quoteAll(lost)}.`);
        if (names.length === 0 || (lost.length > 0 && !restoring.force)) {
          restoring.postpone();
          return [];
        }

        const fields = Object.fromEntries(names.map((name, i) => [name, values[i] ?? '']));
        const id =
          takeTwin(newer, fields) ?? (await add(anki, { modelName, fields, tags: tagsIn(target) }, kept));
        restoring.added({ wholeNotes: [id] });
        await restoreCards(anki, id, kept);
        return [id];
      }),
    );
    const ids = added.flat();
    if (ids.length > 0) restoring.warn(`They were added anew as ${quoteAll(ids)}.`);
  }
}

async function notesAddedSince(anki: AnkiClient, modelName: string, time: number): Promise<Set<NoteInfo>> {
  const ids = await anki.call('findNotes', { query: literal('note', modelName) });
  const notes = await anki.call('notesInfo', { notes: ids.filter((id) => id > time) });
  return new Set(notes.flatMap((note) => note ?? []));
}

/** An undo that was cut short may have added the note already. */
function takeTwin(newer: Set<NoteInfo>, fields: Record<string, string>): number | undefined {
  const twin = [...newer].find((note) =>
    Object.entries(note.fields).every(([name, { value }]) => fields[name] === value),
  );
  if (twin) newer.delete(twin);
  return twin?.noteId;
}

async function add(
  anki: AnkiClient,
  note: Omit<NewNote, 'deckName'>,
  { cards }: DescribedNote,
): Promise<number> {
  const deckName = cards[0]?.deck ?? 'Default';
  const [, id] = await Promise.all([
    anki.call('createDeck', { deck: deckName }),
    anki.call('addNote', { note: { ...note, deckName, options: { allowDuplicate: true } } }),
  ]);
  return id;
}

async function restoreCards(anki: AnkiClient, note: number, kept: DescribedNote): Promise<void> {
  const unstudied = await anki.call('findCards', { query: allOf(noteIds([note]), 'prop:reps=0') });
  const cards = await anki.call('cardsInfo', { cards: unstudied });
  await Promise.all(
    kept.cards.flatMap(({ ord, deck, values }) => {
      const id = cards.find((card) => card?.ord === ord)?.cardId;
      return id ? [anki.call('changeDeck', { cards: [id], deck }), setValues(anki, id, values)] : [];
    }),
  );
}
