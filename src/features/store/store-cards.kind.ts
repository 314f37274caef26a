import { defineKind } from '../../journal';
import type { WholeCard } from './card';
import { CardStore } from './card-store';

type State = Pick<WholeCard, 'front' | 'back' | 'deck' | 'created' | 'suspended'> & {
  schedule: Pick<WholeCard, 'fsrs' | 'due' | 'reps' | 'reviews'>;
};

/** A card of the built-in store. Its reviews are one part with its schedule, since neither is right alone. */
export const storeCards = defineKind<CardStore, number, State>({
  ...{ name: 'storeCards', noun: 'store card', place: CardStore, stage: 'leftovers' },

  async read(store, ids) {
    const found = new Map((await store.get(ids)).map((card) => [card.card_id, stateOf(card)]));
    return ids.map((id) => found.get(id) ?? null);
  },

  async restore(store, steps) {
    for (const { key, target } of steps) {
      if (!target) {
        await store.delete(key);
        continue;
      }
      const { schedule, ...rest } = target;
      await store.put({ card_id: key, ...rest, ...schedule });
    }
  },

  watch: (store, listener) =>
    store.afterEachWrite(({ id, before, after }) =>
      listener({ key: id, before: before ? stateOf(before) : null, after: after ? stateOf(after) : null }),
    ),
});

function stateOf({ front, back, deck, created, suspended, fsrs, due, reps, reviews }: WholeCard): State {
  return { front, back, deck, created, suspended, schedule: { fsrs, due, reps, reviews } };
}
