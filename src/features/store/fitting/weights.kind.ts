import { defineKind } from '../../../journal';
import { CardStore } from '../card-store';
import { writeWeights } from '../weights';

/** The store's one set of FSRS parameters. Null stands for the defaults. */
export const storeWeights = defineKind<CardStore, 'store', { parameters: number[] | null }>({
  ...{ name: 'storeWeights', noun: 'FSRS setting', place: CardStore, stage: 'leftovers' },

  read: async (store) => [{ parameters: (await store.weights()) ?? null }],

  async restore(store, [step]) {
    if (step) await store.write((db) => writeWeights(db, step.target?.parameters ?? undefined));
  },
});
