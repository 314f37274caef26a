import { compact } from 'es-toolkit';
import { z } from 'zod';
import { allOf, Collection, inDecks, parentName, whyNoMatch } from '../../collection';
import { InputError } from '../../errors';
import {
  count,
  defineWrite,
  nonBlank,
  prose,
  quote,
  sentences,
  success,
  Tool,
  unchanged,
} from '../../toolkit';
import type { Input, PlanOf } from '../../toolkit';
import { requireQuery } from '../cards';
import { cleanDeckName, deckSettings, DecksService, findDeck } from '../decks';
import { loans } from './loans.kind';

/** Anki's numbers for them. */
const ORDERS = { due: 6, random: 1, oldest_seen: 0, lapses: 4, added: 5, latest_added: 7, retrievability: 8 };
/** Anki's own dialog also offers the reverse. */
const BY_RETRIEVABILITY = [ORDERS.retrievability, 9];
const LIMIT = { usual: 100, most: 99_999 };

const tool = defineWrite({
  name: 'filtered_deck',
  title: 'Build a filtered deck',
  description:
    'Borrow matching cards (100 by default) into a filtered deck, for extra study. The same name rebuilds it. reschedule: false leaves their schedule alone.',
  effect: 'change',
  needs: 'filtered decks',
  input: {
    deck_name: nonBlank,
    query: z.string(),
    limit: z
      .int()
      .refine((limit) => limit >= 1 && limit <= LIMIT.most, `it must be from 1 to ${LIMIT.most}`)
      .optional(),
    order: z.enum(Object.keys(ORDERS) as [keyof typeof ORDERS]).optional(),
    reschedule: z.boolean().optional(),
  },
  output: { success, deck_name: z.string(), matched: z.number(), cards: z.number(), message: prose },
});

@Tool(tool)
export class FilteredDeckTool {
  constructor(
    private readonly collection: Collection,
    private readonly decks: DecksService,
  ) {}

  async plan({
    deck_name,
    limit,
    order,
    reschedule,
    ...input
  }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const query = requireQuery(input.query);
    await this.collection.call('requireOwnActions', { job: 'Building a filtered deck' });
    const [all, { length: matched }, isFsrsOn] = await Promise.all([
      this.collection.call('deckRecords'),
      this.collection.call('findCards', { query }),
      this.collection.call('isFsrsOn'),
    ]);
    const existing = findDeck(deck_name, all);
    const name = existing?.name ?? cleanDeckName(deck_name);
    if (existing && existing.preset !== null)
      throw new InputError(`${quote(name)} is a normal deck. Choose another name.`);
    await this.decks.checkParents(name);
    const [[, limitSoFar = LIMIT.usual, orderSoFar = 0] = []] = (existing?.own?.terms ?? []) as [
      string,
      number,
      number,
    ][];
    if (!isFsrsOn && BY_RETRIEVABILITY.includes(order ? ORDERS[order] : orderSoFar))
      throw new InputError(
        'The order "retrievability" needs FSRS, which is off. Give another order, such as "due".',
      );
    if (matched === 0)
      return unchanged({
        deck_name: name,
        matched,
        cards: 0,
        message: await whyNoMatch(this.collection, query),
      });

    const inIt = inDecks(existing ? [existing] : []);
    const [free, held] = await Promise.all([
      this.collection.call('findCards', {
        query: allOf(query, '-is:suspended -is:buried', `-deck:filtered or ${inIt}`),
      }),
      this.collection.call('findCards', { query: inIt }),
    ]);
    const most = limit ?? limitSoFar;
    const preview = {
      ...{ deck_name: name, matched, cards: Math.min(free.length, most) },
      message: sentences(
        free.length < matched &&
          `Left out ${count(matched - free.length, 'card')}: suspended, buried or in another filtered deck.`,
        free.length > most && `limit stops it at ${most}.`,
      ),
    };
    if (free.length === 0) return unchanged(preview);
    return {
      summary: `${existing ? 'Rebuilt' : 'Built'} the filtered deck ${quote(name)}`,
      touches: [...deckSettings.of(existing ? [existing.id] : []), ...loans.of([...free, ...held])],
      preview,
      apply: async (change) => {
        const recordParents = await this.decks.watch(compact([parentName(name)]), change);
        // Until the deck has an id, it is known by its name.
        if (!existing) await change.expect([{ kind: deckSettings.name, key: -1, kept: name }]);
        const built = await this.collection.call('buildFilteredDeck', {
          name,
          query,
          limit: most,
          reschedule,
          order: order && ORDERS[order],
        });
        change.added(deckSettings.of([built.id]));
        await recordParents();
        return { cards: built.cards };
      },
    };
  }
}
