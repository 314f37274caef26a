import { groupBy } from 'es-toolkit';
import { AnkiClient, cardIds, fieldEntries, fieldsOf, findModel, fromModel, noteIds } from '../../../anki';
import type { Anki, CardFacts } from '../../../anki';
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
export const typeOfNotes = defineKind<AnkiClient, number, State, Kept>({
  ...{ name: 'typeOfNotes', noun: 'note', place: AnkiClient, stage: 'note types', isEntangled: true },

  async read(anki, notes, backup) {
    const [infos, typeIds, cards] = await Promise.all([
      anki.call('notesInfo', { notes }),
      anki.call('modelNamesAndIds'),
      backup && cardsByNote(anki, notes),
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

  async restore(anki, all, restoring) {
    const steps = edits(all);
    const cards = await cardsByNote(anki, keysOf(steps));
    const generated = steps.flatMap(({ key, kept }) =>
      (cards[key] ?? []).filter((card) => !kept?.cards.some(([old]) => old === card.id)),
    );
    const studied = generated.filter(({ reps }) => reps > 0).length;
    if (studied > 0 && !restoring.force) {
      restoring.warn(
        `It would delete ${count(studied, 'card')} that the new type made and the user has studied since. If they agree, pass force.`,
      );
      return restoring.postpone();
    }

    // Anki takes one mapping a call, and each note's follows from where its cards were.
    const moves = steps.map((step) => {
      const ordNow = (old: number): number => cards[step.key]?.find((card) => card.id === old)?.ord ?? -1;
      return {
        step,
        ords: (step.kept?.cards ?? []).map(([old, ord]): [number, number] => [ord, ordNow(old)]),
      };
    });
    const groups = groupBy(moves, ({ step, ords }) =>
      JSON.stringify([step.current['note type'], step.target['note type'], ords]),
    );
    for (const group of Object.values(groups)) {
      await changeBack(
        anki,
        group.map(({ step }) => step),
        new Map(group[0]?.ords),
        restoring,
      );
    }
    // Where a cloze type is involved, Anki keeps them.
    const left = await anki.call('findCards', { query: cardIds(generated.map((card) => card.id)) });
    if (left.length > 0) await anki.call('deleteCards', { cards: left });
  },
});

export async function cardsByNote(anki: Anki, notes: number[]): Promise<Record<number, CardFacts[]>> {
  return groupBy(await anki.call('cardFacts', { query: noteIds(notes) }), ({ note }) => note);
}

async function changeBack(
  anki: Anki,
  steps: Edit<number, State, Kept>[],
  ords: Map<number, number>,
  restoring: Restoring,
): Promise<void> {
  const [{ current, target }] = steps as [Edit<number, State, Kept>];
  const [from, to] = await Promise.all([current, target].map((state) => findModel(anki, state['note type'])));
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
  await anki.call('changeNoteType', {
    ...{ notes: keysOf(steps), fromType: from.id, toType: to.id, edits: texts },
    fields: type.fields.map(() => -1),
    templates:
      type.isCloze || fromModel(from).isCloze ? [] : type.templates.map((_, ord) => ords.get(ord) ?? -1),
  });
  restoring.warn(ONE_WAY_SYNC);
}
