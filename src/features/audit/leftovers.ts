import {
  allMediaNames,
  allOf,
  DEFAULT_DECK_ID,
  eachNoteMatching,
  fromModel,
  isWithin,
} from '../../collection';
import type { Collection, DeckRecord, NoteType } from '../../collection';
import { MediaUse } from './media-use';

// What can be cleared away without a judgement about its content.

export async function allNoteTypes(collection: Collection): Promise<NoteType[]> {
  return (await collection.call('findModelsByName', { modelNames: await collection.call('modelNames') })).map(
    fromModel,
  );
}

export async function startMediaUse(collection: Collection, types: NoteType[]): Promise<MediaUse> {
  return new MediaUse(await allMediaNames(collection), types);
}

/** The files that nothing names, and a way to ask again that reads only the notes of the last two days. */
export async function unusedMedia(
  collection: Collection,
): Promise<{ names: string[]; again: () => Promise<string[]> }> {
  const use = await startMediaUse(collection, await allNoteTypes(collection));
  const look = async (query: string): Promise<string[]> => {
    if (use.hasCandidates) for await (const note of eachNoteMatching(collection, query)) use.see(note, false);
    return use.unused(collection);
  };
  return { names: await look(allOf()), again: () => look('edited:2') };
}

/** Normal decks with nothing in or below them. Anki's default deck stays, and so does one that a template sends cards to. */
export async function emptyDecks(
  collection: Collection,
  all: DeckRecord[],
  types: NoteType[],
): Promise<DeckRecord[]> {
  const [cards, lent] = await Promise.all([
    collection.call('findCards', { query: allOf() }),
    collection.call('findCards', { query: 'deck:filtered' }),
  ]);
  const [byDeck, homes] = await Promise.all([
    collection.call('getDecks', { cards }),
    collection.call('homeDecks', { cards: lent }),
  ]);
  const needed = new Set([
    DEFAULT_DECK_ID,
    ...homes.map((home) => home?.deck.id),
    ...types.flatMap(({ templates }) => templates.map(({ deckId }) => deckId)),
  ]);
  const inUse = all.filter(
    (each) => needed.has(each.id) || each.preset === null || Object.hasOwn(byDeck, each.name),
  );
  return all.filter((each) => !inUse.some((used) => isWithin(used, each)));
}
