import { cardOrdinals } from '../../content/template';
import type { Model } from '../actions/note-types';
import type { NewNote } from '../actions/notes';
import type { Anki } from '../actions/vocabulary';
import type { AnkiPackage } from '../apkg/anki-package';
import { newPackage } from '../apkg/new-package';
import { HOUR_MS } from '../days';
import { fromModel } from '../note-type';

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
