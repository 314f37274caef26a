import { groupBy, partition } from 'es-toolkit';
import {
  type CardFacts,
  cardIds,
  Collection,
  fieldEntries,
  fieldsOf,
  findModel,
  fromModel,
  noteIds,
} from '../../../collection';
import { InputError } from '../../../errors';
import { defineKind, type Edit, edits, keysOf, type Restoring } from '../../../journal';
import { count, quote } from '../../../toolkit';
import { ONE_WAY_SYNC } from '../../note-types';
import { fitFields } from '../note-fields.kind';

type State = { 'note type': number; fields: string[] };
interface Kept {
  fieldNames: string[];
  /** The template of each card. */
  cards: [card: number, ord: number][];
}

/** Which type a note has, with its text in that type's order. */
export const typeOfNotes = defineKind<number, State, Kept>({
  ...{ name: 'typeOfNotes', noun: 'note', stage: 'note types', isEntangled: true },

  async read(collection, notes, backup) {
    const [infos, typeIds, cards] = await Promise.all([
      collection.call('notesInfo', { notes }),
      collection.call('modelNamesAndIds'),
      backup && cardsByNote(collection, notes),
    ]);
    return infos.map((note) => {
      if (!note) return null;
      backup?.keep(note.noteId, {
        fieldNames: fieldEntries(note).map(([name]) => name),
        cards: (cards?.[note.noteId] ?? []).map((card) => [card.id, card.ord]),
      });
      return { 'note type': typeIds[note.modelName] ?? 0, fields: fieldsOf(note) };
    });
  },

  async restore(collection, all, restoring) {
    const steps = edits(all);
    const cards = await cardsByNote(collection, keysOf(steps));
    // Anki takes one mapping a call, and each note's follows from where its cards were.
    const groups = groupBy(steps, (step) =>
      JSON.stringify([step.current['note type'], step.target['note type'], ordsOf(step, cards)]),
    );
    for (const group of Object.values(groups)) {
      await collection.lookAndWrite(
        () => cardsByNote(collection, keysOf(group)),
        (now) => restoreUnstudied(collection, group, now, restoring),
      );
    }
  },
});

type Cards = Record<number, CardFacts[]>;
type Retyped = Edit<number, State, Kept>;

/** For each card that the note had, its template then and now. */
function ordsOf({ key, kept }: Retyped, cards: Cards): [then: number, now: number][] {
  return (kept?.cards ?? []).map(([old, ord]) => [
    ord,
    cards[key]?.find((card) => card.id === old)?.ord ?? -1,
  ]);
}

/** Going back deletes the cards that the new type made. */
async function restoreUnstudied(
  collection: Collection,
  steps: Retyped[],
  cards: Cards,
  restoring: Restoring,
): Promise<void> {
  const generated = ({ key, kept }: Retyped): CardFacts[] =>
    (cards[key] ?? []).filter((card) => !kept?.cards.some(([old]) => old === card.id));
  const studied = (step: Retyped): CardFacts[] => generated(step).filter(({ reps }) => reps > 0);
  const [ready, waiting] = partition(steps, (step) => restoring.force || studied(step).length === 0);
  if (ready[0]) {
    await changeBack(collection, ready, new Map(ordsOf(ready[0], cards)), restoring);
    // Where a cloze type is involved, Anki keeps them.
    const left = await collection.call('findCards', {
      query: cardIds(ready.flatMap(generated).map(({ id }) => id)),
    });
    if (left.length > 0) await collection.call('deleteCards', { cards: left });
  }
  if (waiting.length === 0) return;
  restoring.warn(
    `It would delete ${count(waiting.flatMap(studied).length, 'card')} that the new type made and the user has studied since. If they agree, pass force.`,
  );
  restoring.postpone();
}

export async function cardsByNote(collection: Collection, notes: number[]): Promise<Cards> {
  return groupBy(await collection.call('cardFacts', { query: noteIds(notes) }), ({ note }) => note);
}

async function changeBack(
  collection: Collection,
  steps: Retyped[],
  ords: Map<number, number>,
  restoring: Restoring,
): Promise<void> {
  const [{ current, target }] = steps as [Retyped];
  const [from, to] = await Promise.all(
    [current, target].map((state) => findModel(collection, state['note type'])),
  );
  if (!from || !to)
    throw new InputError('The note type that these notes had has been deleted, so they cannot return to it.');
  const type = fromModel(to);
  const texts = steps.map(({ key, target: { fields: values }, kept }) => {
    const fitting = fitFields(kept?.fieldNames ?? [], values, type.fields);
    if (fitting.lost.length > 0)
      restoring.warn(`${quote(type.name)} no longer has the field ${quote(fitting.lost[0])}.`);
    return {
      id: key,
      fields: Object.fromEntries(type.fields.map((name, i) => [name, fitting.values[i] ?? ''])),
    };
  });
  await collection.call('changeNoteType', {
    ...{ notes: keysOf(steps), fromType: from.id, toType: to.id, edits: texts },
    fields: type.fields.map(() => -1),
    templates:
      type.isCloze || fromModel(from).isCloze ? [] : type.templates.map((_, ord) => ords.get(ord) ?? -1),
  });
  restoring.warn(ONE_WAY_SYNC);
}
