import { groupBy, isEqual } from 'es-toolkit';
import { cardOrdinals } from '../../../content/template';
import type { Model } from '../../actions/note-types';
import type { NewNote } from '../../actions/notes';
import type { AnkiPackage } from '../../apkg/anki-package';
import { newPackage } from '../../apkg/new-package';
import { FIELD_SEPARATOR } from '../../apkg/rows';
import { HOUR_MS } from '../../days';
import { fieldEntries, lookUpNotes } from '../../lookup';
import { asStored } from '../../names';
import { fromModel } from '../../note-type';
import type { Anki } from '../actions/vocabulary';
import { importPackage } from '../packages';

/** A package of new notes, all in the deck of the first. The caller closes it. */
export async function packageOf(anki: Anki, model: Model, notes: NewNote[]): Promise<AnkiPackage> {
  const recent = await Promise.all([
    anki.call('findNotes', { query: 'added:1' }),
    anki.call('findCards', { query: 'added:1' }),
  ]);
  // Ids are times, and run a little ahead after many adds. Anki would move a taken one out of order.
  const now = Date.now();
  const firstId =
    recent.flat().reduce((last, id) => (id < now + HOUR_MS ? Math.max(last, id) : last), now) + 1;
  const type = fromModel(model);
  const packaged = notes.map(({ fields, tags = [] }) => ({
    fields: type.fields.map((name) => fields[name] ?? ''),
    tags,
    ordinals: cardOrdinals(type, fields),
  }));
  return newPackage(model, notes[0]?.deckName ?? '', packaged, firstId);
}

/** Imports such a package, and gives the ids of its notes in their order. */
export async function importInOrder(anki: Anki, copy: AnkiPackage): Promise<number[]> {
  const rows = copy.notes();
  const arrived = (await importPackage(anki, copy)).sort((a, b) => a - b);
  if (
    isEqual(
      arrived,
      rows.map(({ id }) => id),
    )
  )
    return arrived;
  // A note that was added meanwhile has taken one of the ids, so Anki gave ours a later one.
  const textOf = (fields: string[]): string => fields.map(asStored).join(FIELD_SEPARATOR);
  const { found } = await lookUpNotes(anki, arrived);
  const byText = groupBy(found, (note) => textOf(fieldEntries(note).map(([, html]) => html)));
  const matched = rows.map(({ flds }) => byText[textOf(flds.split(FIELD_SEPARATOR))]?.shift()?.noteId);
  const edited = Object.values(byText).flat();
  return matched.flatMap((id) => id ?? edited.shift()?.noteId ?? []);
}
