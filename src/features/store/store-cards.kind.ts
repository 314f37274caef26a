import { defineKind, type Thing } from '../../journal';
import type { WholeCard } from './card';
import { CardStore, type CardWrite } from './card-store';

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
    const gone = steps.flatMap(({ key, target }) => (target ? [] : key));
    const kept = steps.flatMap(({ key, target }) => (target ? cardOf(key, target) : []));
    await store.replace(gone, kept);
  },

  watch: (store, watcher) =>
    store.watch({
      check: (writes) => watcher.check(writes.map(asThing)),
      committed: (writes) => watcher.committed(writes.map(asThing)),
    }),
});

function asThing({ id, before, after }: CardWrite): Omit<Thing<number, State>, 'kind'> {
  return { key: id, before: before ? stateOf(before) : null, after: after ? stateOf(after) : null };
}

export function stateOf({
  front,
  back,
  deck,
  created,
  suspended,
  fsrs,
  due,
  reps,
  reviews,
}: WholeCard): State {
  return { front, back, deck, created, suspended, schedule: { fsrs, due, reps, reviews } };
}

function cardOf(card_id: number, { schedule, ...rest }: State): WholeCard {
  return { card_id, ...rest, ...schedule };
}
