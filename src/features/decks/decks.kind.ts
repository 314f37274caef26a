import { randomInt } from 'node:crypto';
import { differenceBy, uniq } from 'es-toolkit';
import { allDecks, Collection, type Deck, findAgain, folded } from '../../collection';
import { type DefinedKind, defineKind, keysOf, type Named, withStates } from '../../journal';

type State = { name: string };

/** Whether a deck exists. Not even a forced undo deletes a deck that has anything in it. */
export const decks: DefinedKind<number, State, State> = defineKind<number, State, State>({
  ...{ name: 'decks', noun: 'deck', stage: 'leftovers' },

  async read(collection, ids) {
    const names = new Map((await inAnyOrder(collection)).map(({ id, name }) => [id, { name }]));
    return ids.map((id) => names.get(id) ?? null);
  },

  async locate(collection, things) {
    const all = await inAnyOrder(collection);
    return things.map((thing) => {
      const { key, before, after, kept } = thing;
      return { ...thing, key: findAgain({ id: key, ...(before ?? after ?? kept) }, all)?.id ?? key };
    });
  },

  align: (thing, current) => withStates(thing, () => current),

  async restore(collection, steps, restoring) {
    for (const { target } of steps)
      if (target) restoring.added(decks.of([await collection.call('createDeck', { deck: target.name })]));
    const surplus = keysOf(steps.filter(({ target }) => !target));
    if (surplus.length === 0) return;
    const removed = await collection.call('removeEmptyDecks', { decks: surplus });
    if (
      removed.length < surplus.length &&
      (await allDecks(collection)).some(({ id }) => surplus.includes(id))
    )
      restoring.warn('A deck is removed only when it is empty.');
  },
});

/** One action fewer than `allDecks`, and an undo reads them at every step. */
async function inAnyOrder(collection: Collection): Promise<Deck[]> {
  return Object.entries(await collection.call('deckNamesAndIds')).map(([name, id]) => ({ id, name }));
}

/** The decks that these names would create, parents included. Until they have ids, each has a negative one. */
export function expectedDecks(names: string[], existing: Deck[]): (Named & { kept: State })[] {
  const paths = names.flatMap((name) =>
    name.split('::').map((_, i, levels) => levels.slice(0, i + 1).join('::')),
  );
  const missing = differenceBy(
    uniq(paths),
    existing.map(({ name }) => name),
    folded,
  );
  return missing.map((name) => ({ kind: decks.name, key: -randomInt(1, 2 ** 40), kept: { name } }));
}

/** A deck that has been renamed is still home. One that has been deleted is created again, unless a filtered deck has its name. */
export async function homeAgain(collection: Collection, deck: Deck): Promise<Deck | undefined> {
  const [all, namesake] = await Promise.all([
    allDecks(collection),
    collection.call('findDeck', { name: deck.name }),
  ]);
  const found = findAgain(deck, all);
  if (namesake?.isFiltered && found?.id === namesake.id) return undefined;
  return found ?? { id: await collection.call('createDeck', { deck: deck.name }), name: deck.name };
}
