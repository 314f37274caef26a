import { InputError } from '../../errors';
import { count, type LazyPlan } from '../../toolkit';
import type { CardDraft, WholeCard } from './card';
import type { CardStore } from './card-store';
import { cardsOf, type Entry, markupWarning } from './entries';
import { insertNewCards, layOut, type Sorted, sortOut } from './new-cards';
import { stateOf, storeCards } from './store-cards.kind';
import { mentionStored } from './studying';

const MAX_LISTED_PROBLEMS = 10;

/** Counts are of cards, not of entries. */
export interface Added {
  created: number;
  /** Those with the front and back of a card in the store, or of an earlier one in the list. */
  skipped: number;
  /** In the order given. A dry run has none. */
  card_ids: number[];
  cards: WholeCard[];
  /** Older cards that have the front of one that was added. */
  sameFront: number[];
  warning?: string;
}

export interface AddingOptions {
  keepDuplicates?: boolean;
}

export async function storedIn(store: CardStore): Promise<string> {
  return `the built-in store at ${await store.identify()}, not Anki`;
}

/** Adds the entries as one change. If any is bad, this throws an error that names each. */
export function planEntries(store: CardStore, entries: Entry[], options?: AddingOptions): LazyPlan<Added> {
  const problems: string[] = [];
  const groups = entries.map((entry) => {
    try {
      return cardsOf(entry);
    } catch (error) {
      if (!(error instanceof InputError) || entry.where === undefined) throw error;
      problems.push(`${entry.where}: ${error.message}`);
      return [];
    }
  });
  if (problems.length === 0) return planAdding(store, groups, options);

  const more = problems.splice(MAX_LISTED_PROBLEMS).length;
  throw new InputError(
    ['Nothing was added.', ...problems, ...(more > 0 ? [`And ${more} more.`] : [])].join('\n'),
  );
}

/**
 * Adds cards as they are, in one transaction. Each group is a set of siblings. A draft keeps its schedule and
 * reviews if it has any, and its `card_id` if that is free.
 */
export function planAdding(
  store: CardStore,
  groups: CardDraft[][],
  { keepDuplicates = false }: AddingOptions = {},
): LazyPlan<Added> {
  const now = new Date();
  const laidOut = layOut(groups, now);
  return {
    summary: 'Added cards to the store',
    async preview() {
      const sorted = await store.read((db) => sortOut(db, laidOut, keepDuplicates));
      return outcome(
        sorted,
        sorted.fresh.map(({ card }) => card),
        [],
      );
    },
    async apply(change) {
      const { foldCards, MAX_UNINDEXED } = await import('./indexing');
      const { sorted, cards } = await store.write(async (db, database) => {
        await database.lock(db, 'adding');
        const sorted = await sortOut(db, laidOut, keepDuplicates);
        const cards = await insertNewCards(db, sorted, store.deletedIds, now);
        if (cards.length < MAX_UNINDEXED) await foldCards(db, cards);
        await change.expect(storeCards.of(cards.map((card) => card.card_id)));
        return { sorted, cards };
      });
      change.added(cards.map((card) => ({ kind: storeCards.name, key: card.card_id, after: stateOf(card) })));
      const [first] = cards;
      change.summary = `Added ${first && cards.length === 1 ? mentionStored(first) : count(cards.length, 'store card')}`;
      return outcome(
        sorted,
        cards,
        cards.map((card) => card.card_id),
      );
    },
  };
}

function outcome({ skipped, sameFront }: Sorted, cards: WholeCard[], card_ids: number[]): Added {
  return { created: cards.length, skipped, card_ids, cards, sameFront, warning: markupWarning(cards) };
}
