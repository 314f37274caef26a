import { chunk, mapKeys } from 'es-toolkit';
import { type Anki, AnkiClient, fieldEntries, type NoteEdit, noteIds } from '../../anki';
import { defineKind, edits, partsNamed, valuesNamed, withStates } from '../../journal';
import type { Named, Parts } from '../../journal';
import { generatedCards } from '../cards';

/** The text of a note's fields. It keeps the names of them all, by which a renamed one is found again. */
export const noteFields = defineKind<AnkiClient, number, Parts, string[]>({
  ...{ name: 'noteFields', noun: 'note', place: AnkiClient, stage: 'content' },

  async read(anki, notes, backup) {
    return (await anki.call('notesInfo', { notes })).map((note) => {
      if (!note) return null;
      backup?.keep(
        note.noteId,
        fieldEntries(note).map(([name]) => name),
      );
      return partsNamed('field', fieldEntries(note));
    });
  },

  align: (thing, current) => withStates(thing, (state) => withTodaysFields(state, current, thing.kept)),

  async restore(anki, steps) {
    const notes = edits(steps).map(({ key, current, target }) => {
      const now = new Map(fieldsIn(current));
      return {
        id: key,
        fields: Object.fromEntries(fieldsIn(target).filter(([name, value]) => now.get(name) !== value)),
      };
    });
    await writeFields(anki, notes);
  },
});

const NOTES_PER_WRITE = 2000;

/** In pieces, so that no request is too large and Anki's window gets to breathe. */
export async function writeFields(anki: Anki, all: NoteEdit[]): Promise<void> {
  await Promise.all(chunk(all, NOTES_PER_WRITE).map((notes) => anki.call('updateNotes', { notes })));
}

/** What an edit of notes' fields touches. Anki may generate cards. */
export const editedNotes = (ids: number[]): Named[] => [
  ...noteFields.of(ids),
  ...generatedCards.of([noteIds(ids)]),
];

export const fieldsIn = (note: Parts): [name: string, value: string][] => valuesNamed('field', note);
const namesIn = (note: Parts): string[] => fieldsIn(note).map(([name]) => name);

/** A recorded state, with each field that has been renamed since under its new name. */
export function withTodaysFields<State extends Parts>(
  state: State,
  current: Parts,
  oldNames = namesIn(state),
): State {
  const names = namesIn(current);
  const renamed = new Map(
    sourcesOfFields(oldNames, names).map((source, i) => [`field ${oldNames[source]}`, `field ${names[i]}`]),
  );
  return mapKeys(state, (_, part) => renamed.get(part) ?? (part as string)) as State;
}

export interface FittedFields {
  /** One for each of today's fields. */
  values: string[];
  /** The old fields that hold text and are gone. */
  lost: string[];
}

/** Where each of today's fields stood among the old: found by name, or by place if it seems to have been renamed. */
export function sourcesOfFields(oldNames: string[], names: string[]): number[] {
  return names.map((name, i) => {
    if (oldNames.includes(name)) return oldNames.indexOf(name);
    return names.includes(oldNames[i] ?? name) ? -1 : i;
  });
}

/** Fits a deleted note's text to today's fields. */
export function fitFields(oldNames: string[], oldValues: string[], names: string[]): FittedFields {
  const sources = sourcesOfFields(oldNames, names);
  return {
    values: sources.map((source) => oldValues[source] ?? ''),
    lost: oldNames.filter((_, i) => !sources.includes(i) && oldValues[i]),
  };
}
