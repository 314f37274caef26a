import { allDecks, type CardLoan, findAgain } from '../../collection';
import { defineKind, edits, withStates } from '../../journal';

type State = { 'filtered deck': CardLoan | null };

/** Which filtered deck has borrowed a card. */
export const loans = defineKind<number, State>({
  ...{ name: 'loans', noun: 'card', stage: 'schedules', isEntangled: true },

  async read(collection, cards) {
    return (await collection.call('cardLoans', { cards })).map(
      (card) => card && { 'filtered deck': card.loan },
    );
  },

  /** A deck that an undo has brought back has a new id. */
  align: (thing, { 'filtered deck': now }) =>
    withStates(thing, ({ 'filtered deck': loan }) => ({
      'filtered deck': loan && now && findAgain(loan.deck, [now.deck]) ? { ...loan, deck: now.deck } : loan,
    })),

  async restore(collection, steps) {
    const all = await allDecks(collection);
    const cards = edits(steps).map(({ key, target: { 'filtered deck': loan } }) => ({
      id: key,
      loan: loan && { ...loan, deck: findAgain(loan.deck, all) ?? loan.deck },
    }));
    await collection.call('restoreLoans', { cards });
  },
});
