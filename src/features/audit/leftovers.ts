import { allMediaNames, allOf, DEFAULT_DECK_ID, eachNoteMatching, fromModel, isWithin } from '../../anki';
import type { Anki, DeckRecord, NoteType } from '../../anki';
import { MediaUse } from './media-use';

// What can be cleared away without a judgement about its content.

export async function allNoteTypes(anki: Anki): Promise<NoteType[]> {
  return (await anki.call('findModelsByName', { modelNames: await anki.call('modelNames') })).map(fromModel);
}

export async function startMediaUse(anki: Anki, types: NoteType[]): Promise<MediaUse> {
  return new MediaUse(await allMediaNames(anki), types);
}

/** The files that nothing names, and a way to ask again that reads only the notes of the last two days. */
export async function unusedMedia(anki: Anki): Promise<{ names: string[]; again: () => Promise<string[]> }> {
  const use = await startMediaUse(anki, await allNoteTypes(anki));
  const look = async (query: string): Promise<string[]> => {
    if (use.hasCandidates) for await (const note of eachNoteMatching(anki, query)) use.see(note, false);
    return use.unused(anki);
  };
  return { names: await look(allOf()), again: () => look('edited:2') };
}

/** Normal decks with nothing in or below them. Anki's default deck stays, and so does one that a template sends cards to. */
export async function emptyDecks(anki: Anki, all: DeckRecord[], types: NoteType[]): Promise<DeckRecord[]> {
  const [cards, lent] = await Promise.all([
    anki.call('findCards', { query: allOf() }),
    anki.call('findCards', { query: 'deck:filtered' }),
  ]);
  const [byDeck, homes] = await Promise.all([
    anki.call('getDecks', { cards }),
    anki.call('homeDecks', { cards: lent }),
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
