import { groupBy } from 'es-toolkit';
import { allOf, AnkiError, findModel, literal, lookUpNotes, noteIds } from '../../../anki';
import type { AnkiClient, CardValues, NewNote, NoteInfo } from '../../../anki';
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
  anki: AnkiClient,
  revivals: Revival<DescribedNote>[],
  restoring: Restoring,
  onAdded: (id: number) => void,
): Promise<void> {
  for (const group of Object.values(groupBy(revivals, ({ target }) => target['note type'].id))) {
    const [{ target: first, kept: earliest }] = group as [Revival<DescribedNote>];
    const model = await findModel(anki, first['note type'].id);
    const { name: modelName } = model ?? first['note type'];
    const names = model?.flds.map(({ name }) => name) ?? [];
    const newer = await notesAddedSince(anki, modelName, earliest.deletedAt);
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
        onAdded(id);
        await restoreCards(anki, id, kept, restoring);
        return [id];
      }),
    );
    const ids = added.flat();
    if (ids.length > 0) restoring.warn(`They were added anew as ${quoteAll(ids)}.`);
  }
}

async function notesAddedSince(anki: AnkiClient, modelName: string, time: number): Promise<Set<NoteInfo>> {
  const ids = await anki.call('findNotes', { query: literal('note', modelName) });
  return new Set(
    (
      await lookUpNotes(
        anki,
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
  anki: AnkiClient,
  note: Omit<NewNote, 'deckName'>,
  { cards }: DescribedNote,
): Promise<number> {
  const deckName = cards[0]?.deck ?? 'Default';
  const [added] = await anki.call('addNewNotes', {
    notes: [{ ...note, deckName, options: { allowDuplicate: true } }],
    inBulk: true,
  });
  if (added?.noteId) return added.noteId;
  throw added?.error
    ? new AnkiError(added.error)
    : new LostReplyError("Anki's reply did not arrive. Undo again.");
}

async function restoreCards(
  anki: AnkiClient,
  note: number,
  kept: DescribedNote,
  restoring: Restoring,
): Promise<void> {
  const unstudied = await anki.call('findCards', { query: allOf(noteIds([note]), 'prop:reps=0') });
  const cards = await anki.call('cardsInfo', { cards: unstudied });
  for (const { ord, deck, values } of kept.cards) {
    const id = cards.find((card) => card?.ord === ord)?.cardId;
    if (!id) continue;
    const { flags, ...schedule } = values;
    await Promise.all([
      anki.call('changeDeck', { cards: [id], deck }),
      flags && anki.call('setFlag', { cards: [id], flag: Number(flags) }),
    ]);
    const { shortfall } = await anki.call('restoreSchedules', {
      cards: [{ id, schedule, details: {}, log: [] }],
    });
    if (shortfall) restoring.warn(shortfall);
  }
}
