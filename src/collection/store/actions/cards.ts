import { pick, uniq } from 'es-toolkit';
import { sql } from 'kysely';
import { mapYielding } from '../../../event-loop';
import type { Marks } from '../../actions/bulk';
import { CARD_TYPE, type CardInfo, QUEUE } from '../../actions/cards';
import { DEFAULT_DECK_ID } from '../../decks';
import { deleteCards, editCards } from '../cards';
import { deckOf, ensureDeck } from '../decks';
import { typeOf } from '../notes';
import { rendered } from '../rendering';
import { woken } from '../schedule';
import { findCards, matching } from '../search/conditions';
import type { Session } from '../session';
import type { Card, Note } from '../tables';
import { eachCard, fieldsWithOrder, type Operations } from './operations';

const STATUSES: Record<number, Marks['status']> = {
  [QUEUE.suspended]: 'suspended',
  [QUEUE.buriedAsSibling]: 'buried-sibling',
  [QUEUE.buriedByHand]: 'buried-manually',
};

const isBuried = ({ queue }: Card): boolean => queue < QUEUE.suspended;

export const cardOperations: Operations = {
  findCards: (session, { query }) => findCards(session, query),

  async cardsInfo(session, { cards: ids }) {
    const cards = await session.cards(ids);
    const notes = await session.notes([...cards.values()].map(({ nid }) => nid));
    return mapYielding(ids, (id) => {
      const card = cards.get(id);
      return card && describe(session, card, notes.get(card.nid) as Note);
    });
  },

  async cardFacts(session, { query }) {
    return session.rows(sql`select c.id, nid as note, ord, reps, case when type = ${CARD_TYPE.new} then due end as position
      ${await matching(session, query)} order by c.id`);
  },

  areSuspended: (session, { cards }) => eachCard(session, cards, ({ queue }) => queue === QUEUE.suspended),

  cardMarks: (session, { cards }) =>
    eachCard(session, cards, ({ queue, flags }) => ({
      status: STATUSES[queue] ?? 'active',
      flag: flags % 8,
    })),

  homeDecks: (session, { cards }) =>
    eachCard(session, cards, ({ did }) => ({
      deck: pick(deckOf(session, did), ['id', 'name']),
      isLent: false,
    })),

  async getDecks(session, { cards }) {
    const names = await eachCard(session, cards, ({ did }) => deckOf(session, did).name);
    const unknown = deckOf(session, DEFAULT_DECK_ID).name;
    const byDeck = new Map(uniq(names).map((name): [string, number[]] => [name ?? unknown, []]));
    for (const [at, card] of cards.entries()) byDeck.get(names[at] ?? unknown)?.push(card);
    return Object.fromEntries(byDeck);
  },

  async burialStates(session, { cards: ids }) {
    const cards = [...(await session.cards(ids)).values()];
    const those = (test: (card: Card) => boolean): number[] => cards.filter(test).map(({ id }) => id);
    return {
      buried: those(isBuried),
      active: those(({ queue }) => queue >= 0),
      suspended: those(({ queue }) => queue === QUEUE.suspended),
    };
  },

  suspend: (session, { cards }) => editCards(session, cards, (card) => ({ ...card, queue: QUEUE.suspended })),

  unsuspend: (session, { cards }) =>
    editCards(session, cards, (card) => (card.queue === QUEUE.suspended ? woken(card) : card)),

  buryCards: (session, { cards, unbury }) =>
    editCards(session, cards, (card) => {
      if (unbury) return isBuried(card) ? woken(card) : card;
      return card.queue < 0 ? card : { ...card, queue: QUEUE.buriedByHand };
    }),

  setFlag: (session, { cards, flag }) => editCards(session, cards, (card) => ({ ...card, flags: flag })),

  async changeDeck(session, { cards, deck }) {
    const { id: did } = await ensureDeck(session, deck);
    await editCards(session, cards, (card) => ({ ...card, did }));
  },

  requirePositions: () => undefined,

  setPositions(session, { positions }) {
    const places = new Map(positions);
    return editCards(session, [...places.keys()], (card) =>
      card.type === CARD_TYPE.new ? { ...card, due: places.get(card.id) ?? card.due } : card,
    );
  },

  deleteCards: async (session, { cards }) => deleteCards(session, [...(await session.cards(cards)).values()]),
};

function describe(session: Session, card: Card, note: Note): CardInfo {
  const type = typeOf(session, note.mid);
  return {
    ...pick(card, ['ord', 'factor', 'type', 'queue', 'due', 'reps', 'lapses', 'left', 'flags']),
    ...pick(rendered(session, card, note), ['question', 'answer']),
    cardId: card.id,
    note: note.id,
    deckName: deckOf(session, card.did).name,
    modelName: type.name,
    fields: fieldsWithOrder(type, note),
    css: type.css,
    interval: card.ivl,
    mod: note.mod,
  };
}
