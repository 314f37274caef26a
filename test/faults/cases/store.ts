import { forgetfulLearner, rowsOf } from '../../support/store-history';
import type { Case } from '../matrix/case';

const created: Case['counts'] = (result, did) => [[result.created, did.added('stored')]];

export const STORE: Case[] = [
  {
    name: 'add_card',
    args: () => ({ front: 'ibis', back: 'a wader', reversed: true }),
    counts: (result, did) => [[result.card_ids.length, did.added('stored')]],
  },
  {
    name: 'add_cards',
    args: () => ({ cards: ['ibis', 'heron', 'egret'].map((front) => ({ front, back: `${front}'s back` })) }),
    counts: created,
  },
  {
    name: 'import_notes:store',
    args: () => ({ source: 'store', text: 'ibis,a wader\negret,a white heron' }),
    counts: created,
  },
  {
    name: 'grade_card',
    args: ({ stored }) => ({ card_id: stored.studied, rating: 'good' }),
    counts: (_, did) => [[1, did.made.filter(({ part }) => part.startsWith('review')).length]],
  },
  { name: 'edit_card', args: ({ stored }) => ({ card_id: stored.studied, back: 'edited' }), takes: ['back'] },
  { name: 'suspend_card', args: ({ stored }) => ({ card_id: stored.studied }) },
  { name: 'unsuspend_card', args: ({ stored }) => ({ card_id: stored.suspended }) },
  { name: 'delete_card', args: ({ stored }) => ({ card_id: stored.studied }) },
  {
    name: 'optimize_fsrs:store',
    prepare: ({ server }) => rowsOf(server.store).put(...forgetfulLearner(40)),
    args: () => ({ source: 'store', apply: true }),
  },
];
