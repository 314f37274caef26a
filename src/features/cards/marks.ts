import { difference, partition } from 'es-toolkit';
import type { z } from 'zod';
import { allOf, type Collection, cardIds, requireCards, writeAndRead } from '../../collection';
import { type Plan, quoteAll } from '../../toolkit';
import { cardMarks } from './card-marks.kind';
import { mentionCards } from './mention';
import type { suspensionOutput } from './schemas';

// Plans for suspending and flagging, which the tools and the study view share.

type Suspension = z.input<z.ZodObject<typeof suspensionOutput>> & Already;
type Already = Record<'alreadySuspended' | 'alreadyUnsuspended', number[]>;

export async function planSuspension(
  collection: Collection,
  ids: number[],
  suspended: boolean,
): Promise<Plan<Suspension>> {
  const [cards, matching] = await Promise.all([
    requireCards(collection, ids),
    whichMatch(collection, ids, 'is:suspended'),
  ]);
  // Only the others are sent: unsuspending a buried card would unbury it.
  const [already, changing] = partition(cards, (id) => matching.has(id) === suspended);
  return {
    summary: async () =>
      `${suspended ? 'Suspended' : 'Unsuspended'} ${await mentionCards(collection, changing)}`,
    touches: cardMarks.of(changing),
    optional: true,
    preview: {
      ...{ cardsRequested: cards.length, cardsChanged: changing.length },
      ...{ alreadySuspended: already, alreadyUnsuspended: already },
      cards: cards.map((cardId) => ({ cardId, suspended })),
    },
    async apply() {
      if (changing.length === 0) return;
      const after = await writeAndRead(
        collection.call(suspended ? 'suspend' : 'unsuspend', { cards: changing }),
        collection.call('areSuspended', { cards }),
        (states) => states.every((state) => state === suspended),
      );
      if (!after) return { cardsChanged: undefined, cards: [], message: NOT_READ_BACK };
      const failed = cards.filter((_, index) => after[index] !== suspended);
      return {
        success: failed.length === 0,
        cardsChanged: difference(changing, failed).length,
        cards: cards.map((cardId, index) => ({ cardId, suspended: after[index] ?? null })),
        message: failed.length > 0 ? `Anki did not change ${quoteAll(failed)}.` : undefined,
      };
    },
  };
}

interface Flagging {
  success?: boolean;
  flag: number;
  cardsChanged: number;
  unchanged: number[];
  message?: string;
}

/** `flag` is 1 to 7, or 0 for none. */
export async function planFlag(collection: Collection, ids: number[], flag: number): Promise<Plan<Flagging>> {
  const flagged = (): Promise<Set<number>> => whichMatch(collection, ids, `flag:${flag}`);
  const [cards, before] = await Promise.all([requireCards(collection, ids), flagged()]);
  const [already, changing] = partition(cards, (id) => before.has(id));
  return {
    summary: async () => `Set flag ${flag} on ${await mentionCards(collection, changing)}`,
    touches: cardMarks.of(changing),
    preview: { flag, cardsChanged: changing.length, unchanged: already },
    async apply() {
      if (changing.length === 0) return;
      const write = collection.call('setFlag', { cards: changing, flag });
      const after = await writeAndRead(write, flagged(), ({ size }) => size === cards.length);
      if (!after) return { message: NOT_READ_BACK };
      const failed = changing.filter((id) => !after.has(id));
      return {
        success: failed.length === 0,
        cardsChanged: changing.length - failed.length,
        unchanged: [...already, ...failed],
        message: failed.length > 0 ? `Anki did not flag ${quoteAll(failed)}.` : undefined,
      };
    },
  };
}

const NOT_READ_BACK = 'Done, but not read back.';

async function whichMatch(collection: Collection, cards: number[], search: string): Promise<Set<number>> {
  return new Set(await collection.call('findCards', { query: allOf(cardIds(cards), search) }));
}
