import { randomInt } from 'node:crypto';
import { differenceBy, uniq } from 'es-toolkit';
import { allDecks, AnkiClient, type Deck, findAgain, folded } from '../../anki';
import { type DefinedKind, defineKind, keysOf, type Named, withStates } from '../../journal';

type State = { name: string };

/** Whether a deck exists. Not even a forced undo deletes a deck that has anything in it. */
export const decks: DefinedKind<AnkiClient, number, State, State> = defineKind<
  AnkiClient,
  number,
  State,
  State
>({
  ...{ name: 'decks', noun: 'deck', place: AnkiClient, stage: 'leftovers' },

  async read(anki, ids) {
    const names = new Map((await inAnyOrder(anki)).map(({ id, name }) => [id, { name }]));
    return ids.map((id) => names.get(id) ?? null);
  },

  async locate(anki, things) {
    const all = await inAnyOrder(anki);
    return things.map((thing) => {
      const { key, before, after, kept } = thing;
      return { ...thing, key: findAgain({ id: key, ...(before ?? after ?? kept) }, all)?.id ?? key };
    });
  },

  align: (thing, current) => withStates(thing, () => current),

  async restore(anki, steps, restoring) {
    for (const { target } of steps)
      if (target) restoring.added(decks.of([await anki.call('createDeck', { deck: target.name })]));
    const surplus = keysOf(steps.filter(({ target }) => !target));
    if (surplus.length === 0) return;
    const removed = await anki.call('removeEmptyDecks', { decks: surplus });
    if (removed.length < surplus.length && (await allDecks(anki)).some(({ id }) => surplus.includes(id)))
      restoring.warn('A deck is removed only when it is empty.');
  },
});

/** One action fewer than `allDecks`, and an undo reads them at every step. */
async function inAnyOrder(anki: AnkiClient): Promise<Deck[]> {
  return Object.entries(await anki.call('deckNamesAndIds')).map(([name, id]) => ({ id, name }));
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
export async function homeAgain(anki: AnkiClient, deck: Deck): Promise<Deck | undefined> {
  const [all, namesake] = await Promise.all([allDecks(anki), anki.call('findDeck', { name: deck.name })]);
  const found = findAgain(deck, all);
  if (namesake?.isFiltered && found?.id === namesake.id) return undefined;
  return found ?? { id: await anki.call('createDeck', { deck: deck.name }), name: deck.name };
}
