import type { AnkiClient } from '../../../anki/client/anki-client';
import { literal } from '../../../anki/search';
import { ONE_WAY_SYNC } from '../../note-types/field-rules';
import { type FieldOfNoteType, type Kind, type Parts, partsNamed, type Step, valuesNamed } from '../things';
import { readNoteType, templatesIn } from './note-types';

const LOSES_OPTIONS =
  "A removed field returns with its text, but with Anki's default font and options, and not as the sort field.";

/** A field, with the text that each note has in it. Its place among the others is the note type's. */
export function fields(anki: AnkiClient): Kind<FieldOfNoteType> {
  async function readOne({ noteType, field }: FieldOfNoteType): Promise<Parts | null> {
    const [type, ids] = await Promise.all([
      readNoteType(anki, noteType),
      anki.call('findNotes', { query: literal('note', noteType) }),
    ]);
    if (!type?.fields.includes(field)) return null;
    const sides = Object.values(templatesIn(type)).flatMap(({ Front, Back }) => [Front, Back]);
    const isShown = sides.some((side) => side.includes(`${field}}}`));
    const notes = (await anki.call('notesInfo', { notes: ids })).flatMap((note) => note ?? []);
    const texts = notes.map(({ noteId, fields }): [string, unknown] => [
      String(noteId),
      fields[field]?.value,
    ]);
    return {
      'use in templates': isShown,
      ...partsNamed(
        'note',
        texts.filter(([, text]) => text),
      ),
    };
  }

  async function refill({ key, target }: Step<FieldOfNoteType>): Promise<void> {
    // A note that has been deleted since has no field to fill.
    const existing = new Set(await anki.call('findNotes', { query: literal('note', key.noteType) }));
    const texts = valuesNamed<string>('note', target ?? {}).filter(([id]) => existing.has(Number(id)));
    await Promise.all(
      texts.map(([id, text]) =>
        anki.call('updateNoteFields', { note: { id: Number(id), fields: { [key.field]: text } } }),
      ),
    );
  }

  return {
    noun: 'field',

    async read(keys, backup) {
      const states = await Promise.all(keys.map(readOne));
      if (states.some(Boolean)) backup?.warn(LOSES_OPTIONS);
      return states;
    },

    async restore(steps, restoring) {
      for (const step of steps) {
        const field = { modelName: step.key.noteType, fieldName: step.key.field };
        if (!step.current || !step.target) restoring.warn(ONE_WAY_SYNC);
        if (!step.current) await anki.call('modelFieldAdd', field);
        await (step.target ? refill(step) : anki.call('modelFieldRemove', field));
      }
    },
  };
}
