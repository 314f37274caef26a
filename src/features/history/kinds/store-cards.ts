import type { WholeCard } from '../../store/card';
import type { CardStore, CardWrite } from '../../store/card-store';
import type { Kind, Thing } from '../things';

type State = Pick<WholeCard, 'front' | 'back' | 'deck' | 'created' | 'suspended'> & {
  schedule: Pick<WholeCard, 'fsrs' | 'due' | 'reps' | 'reviews'>;
};

/** A card of the built-in store. Its reviews are one part with its schedule, since neither is right alone. */
export function storeCards(store: CardStore): Kind<number, State> {
  return {
    noun: 'store card',

    async read(ids) {
      const found = new Map((await store.get(ids)).map((card) => [card.card_id, stateOf(card)]));
      return ids.map((id) => found.get(id) ?? null);
    },

    async restore(steps) {
      for (const { key, target } of steps) {
        if (!target) {
          await store.delete(key);
          continue;
        }
        const { schedule, ...rest } = target;
        await store.put({ card_id: key, ...rest, ...schedule });
      }
    },
  };
}

export function writtenCard({ id, before, after }: CardWrite): Thing {
  return {
    kind: 'storeCards',
    key: id,
    before: before ? stateOf(before) : null,
    after: after ? stateOf(after) : null,
  };
}

function stateOf({ front, back, deck, created, suspended, fsrs, due, reps, reviews }: WholeCard): State {
  return { front, back, deck, created, suspended, schedule: { fsrs, due, reps, reviews } };
}
