import { mapKeys } from 'es-toolkit';
import { fieldEntries, noteIds } from '../../collection';
import {
  defineKind,
  edits,
  isSameState,
  type Parts,
  partsNamed,
  type Touch,
  valuesNamed,
  withStates,
} from '../../journal';
import { generatedCards } from '../cards';

/** The text of a note's fields. It keeps the names of them all, by which a renamed one is found again. */
export const noteFields = defineKind<number, Parts, string[]>({
  ...{ name: 'noteFields', noun: 'note', stage: 'content' },

  async read(collection, notes, backup) {
    return (await collection.call('notesInfo', { notes })).map((note) => {
      if (!note) return null;
      backup?.keep(
        note.noteId,
        fieldEntries(note).map(([name]) => name),
      );
      return partsNamed('field', fieldEntries(note));
    });
  },

  align: (thing, current) => withStates(thing, (state) => withTodaysFields(state, current, thing.kept)),

  async restore(collection, steps) {
    const notes = edits(steps).map(({ key, current, target }) => {
      const now = new Map(fieldsIn(current));
      return {
        id: key,
        fields: Object.fromEntries(fieldsIn(target).filter(([name, value]) => now.get(name) !== value)),
      };
    });
    await collection.call('updateNotes', { notes });
  },
});

/** What an edit of notes' fields touches, given the text that it was worked out from. Anki may generate cards. */
export function editedNotes(asRead: Map<number, Record<string, string>>): Touch[] {
  const notes = [...asRead].map(([key, fields]) => ({
    kind: noteFields.name,
    key,
    isAsPlanned: (state: Parts | null) => isSameState(state, partsNamed('field', Object.entries(fields))),
  }));
  return notes.length > 0 ? [...notes, ...generatedCards.of([noteIds([...asRead.keys()])])] : [];
}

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
