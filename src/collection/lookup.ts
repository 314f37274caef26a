import { difference, sumBy, uniq } from 'es-toolkit';
import { InputError } from '../errors';
import { yieldIfBusy } from '../event-loop';
import { quoteAll } from '../wording';
import type { Model } from './actions/note-types';
import type { NoteInfo } from './actions/notes';
import type { CardValues } from './actions/scheduling';
import type { Collection } from './collection';
import { onRefusal } from './refusal';
import { cardIds, ofNoteTypes } from './search';

// Finding cards, notes and note types by id.

const PAGE = { firstNotes: 200, mostNotes: 2000, characters: 4_000_000 };

/** The ids without repeats, or an error that names those that no card has. */
export async function requireCards(collection: Collection, ids: number[]): Promise<number[]> {
  const cards = uniq(ids);
  const unknown = difference(cards, await collection.call('findCards', { query: cardIds(cards) }));
  if (unknown.length > 0) throw unknownCards(unknown);
  return cards;
}

export function unknownCards(ids: number[]): InputError {
  return new InputError(
    `No card has the id ${quoteAll(ids)}. Nothing changed. Card ids come from next_card, get_cards or the "cards" of notesInfo. They are not note ids: to choose by a search, use query.`,
  );
}

/** A repeated id counts once. */
export async function lookUpNotes(
  collection: Collection,
  ids: number[],
): Promise<{ found: NoteInfo[]; unknown: number[] }> {
  const notes = uniq(ids);
  const infos = await collection.call('notesInfo', { notes });
  return { found: infos.filter((info) => !!info), unknown: notes.filter((_, index) => !infos[index]) };
}

export async function requireNote(collection: Collection, id: number): Promise<NoteInfo> {
  const [note] = (await lookUpNotes(collection, [id])).found;
  if (!note) throw new InputError(unknownNotes([id]));
  return note;
}

export function unknownNotes(ids: number[]): string | undefined {
  return ids.length > 0 ? `No note has the id ${quoteAll(ids)}. findNotes gives note ids.` : undefined;
}

/** Any number of notes, oldest first. Pages are sized by the notes so far, so that memory stays bounded. */
export async function* eachNote(collection: Collection, ids: number[]): AsyncGenerator<NoteInfo> {
  const waiting = ids.toSorted((a, b) => a - b);
  let size = PAGE.firstNotes;
  while (waiting.length > 0) {
    const { found } = await lookUpNotes(collection, waiting.splice(0, size));
    const characters = sumBy(found, (note) => sumBy(fieldsOf(note), (text) => text.length));
    size = Math.min(PAGE.mostNotes, Math.ceil((size * PAGE.characters) / (characters + 1)));
    for (const note of found) {
      await yieldIfBusy();
      yield note;
    }
  }
}

export async function* eachNoteMatching(collection: Collection, query: string): AsyncGenerator<NoteInfo> {
  yield* eachNote(collection, await collection.call('findNotes', { query }));
}

export function eachNoteOfTypes(collection: Collection, ids: number[]): AsyncGenerator<NoteInfo> {
  return eachNoteMatching(collection, ofNoteTypes(ids));
}

/** A note's fields in the order of its type, which a JSON object does not keep for names like numbers. */
export function fieldEntries({ fields }: Pick<NoteInfo, 'fields'>): [name: string, html: string][] {
  return Object.entries(fields)
    .sort(([, a], [, b]) => a.order - b.order)
    .map(([name, { value }]) => [name, value]);
}

export const fieldsOf = (note: Pick<NoteInfo, 'fields'>): string[] =>
  fieldEntries(note).map(([, html]) => html);

/** Undefined when it has been deleted. */
export async function findModel(collection: Collection, id: number): Promise<Model | undefined> {
  return (
    await collection.call('findModelsById', { modelIds: [id] }).catch(onRefusal('notFound', () => []))
  )[0];
}

/** Unlike Anki's other actions, this changes nothing else about the card and logs nothing. False if refused. */
export function setCardValues(collection: Collection, card: number, values: CardValues): Promise<boolean> {
  const [keys, newValues] = [Object.keys(values), Object.values(values)];
  return collection
    .call('setSpecificValueOfCard', { card, keys, newValues, warning_check: true })
    .catch(onRefusal('protectedState', () => false));
}
