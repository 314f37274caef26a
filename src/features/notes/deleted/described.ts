import { groupBy } from 'es-toolkit';
import { allOf, Refusal, findModel, literal, lookUpNotes, noteIds } from '../../../collection';
import type { Collection, CardValues, NewNote, NoteInfo } from '../../../collection';
import { LostReplyError } from '../../../errors';
import type { Restoring } from '../../../journal';
import { quote, quoteAll } from '../../../toolkit';
import { tagsIn } from '../../tags';
import { fieldsIn, fitFields } from '../note-fields.kind';
import type { Revival } from '../whole-notes.kind';

// Earlier releases went on without a package when Anki would not export one. Such a note can only be added anew.

export interface DescribedNote {
  file?: undefined;
  deletedAt: number;
  cards: { ord: number; deck: string; values: CardValues }[];
}

export async function addAgain(
  collection: Collection,
  revivals: Revival<DescribedNote>[],
  restoring: Restoring,
  onAdded: (id: number) => void,
): Promise<void> {
  for (const group of Object.values(groupBy(revivals, ({ target }) => target['note type'].id))) {
    const [{ target: first, kept: earliest }] = group as [Revival<DescribedNote>];
    const model = await findModel(collection, first['note type'].id);
    const { name: modelName } = model ?? first['note type'];
    const names = model?.flds.map(({ name }) => name) ?? [];
    const newer = await notesAddedSince(collection, modelName, earliest.deletedAt);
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
          takeTwin(newer, fields) ??
          (await add(collection, { modelName, fields, tags: tagsIn(target) }, kept));
        onAdded(id);
        await restoreCards(collection, id, kept, restoring);
        return [id];
      }),
    );
    const ids = added.flat();
    if (ids.length > 0) restoring.warn(`They were added anew as ${quoteAll(ids)}.`);
  }
}

async function notesAddedSince(
  collection: Collection,
  modelName: string,
  time: number,
): Promise<Set<NoteInfo>> {
  const ids = await collection.call('findNotes', { query: literal('note', modelName) });
  return new Set(
    (
      await lookUpNotes(
        collection,
        ids.filter((id) => id > time),
      )
    ).found,
  );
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
  collection: Collection,
  note: Omit<NewNote, 'deckName'>,
  { cards }: DescribedNote,
): Promise<number> {
  const deckName = cards[0]?.deck ?? 'Default';
  const [added] = await collection.call('addNewNotes', {
    notes: [{ ...note, deckName, options: { allowDuplicate: true } }],
    inBulk: true,
  });
  if (added?.noteId) return added.noteId;
  throw added?.error
    ? new Refusal(added.error)
    : new LostReplyError("Anki's reply did not arrive. Undo again.");
}

async function restoreCards(
  collection: Collection,
  note: number,
  kept: DescribedNote,
  restoring: Restoring,
): Promise<void> {
  const unstudied = await collection.call('findCards', { query: allOf(noteIds([note]), 'prop:reps=0') });
  const cards = await collection.call('cardsInfo', { cards: unstudied });
  for (const { ord, deck, values } of kept.cards) {
    const id = cards.find((card) => card?.ord === ord)?.cardId;
    if (!id) continue;
    const { flags, ...schedule } = values;
    await Promise.all([
      collection.call('changeDeck', { cards: [id], deck }),
      flags && collection.call('setFlag', { cards: [id], flag: Number(flags) }),
    ]);
    const { shortfall } = await collection.call('restoreSchedules', {
      cards: [{ id, schedule, details: {}, log: [] }],
    });
    if (shortfall) restoring.warn(shortfall);
  }
}
