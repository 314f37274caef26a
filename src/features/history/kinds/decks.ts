import type { AnkiClient } from '../../../anki/client/anki-client';
import { type Deck, subtree } from '../../../anki/decks';
import { sameName } from '../../../anki/names';
import { inDecks } from '../../../anki/search';
import type { Kind } from '../things';

/** Whether a deck exists. Not even a forced undo deletes a deck that has anything in it. */
export function decks(anki: AnkiClient): Kind<string> {
  async function all(): Promise<Deck[]> {
    return Object.entries(await anki.call('deckNamesAndIds')).map(([name, id]) => ({ id, name }));
  }

  async function deleteIfEmpty(name: string): Promise<boolean> {
    const existing = await all();
    const deck = existing.find((each) => sameName(each.name, name));
    if (!deck) return true;
    if (subtree(deck, existing).length > 1) return false;
    if ((await anki.call('findCards', { query: inDecks([deck]) })).length > 0) return false;
    await anki.call('deleteDecks', { decks: [deck.name], cardsToo: true });
    return true;
  }

  return {
    noun: 'deck',

    async read(names) {
      const existing = await all();
      return names.map((name) => (existing.some((deck) => sameName(deck.name, name)) ? {} : null));
    },

    async restore(steps, restoring) {
      const childrenFirst = steps.toSorted((a, b) => b.key.length - a.key.length);
      for (const { key, target } of childrenFirst) {
        if (target) await anki.call('createDeck', { deck: key });
        else if (!(await deleteIfEmpty(key))) restoring.warn('A deck is removed only when it is empty.');
      }
    },
  };
}
