import { z } from 'zod';
import { Collections, type Source, SOURCES } from '../../collection';
import { InputError } from '../../errors';
import type { Change } from '../../journal';
import {
  count,
  defineWrite,
  type Input,
  type Output,
  type Pace,
  type PlanOf,
  prose,
  sentences,
  Tool,
} from '../../toolkit';
import { Mover } from './mover.service';

const MAX_LISTED = 30;

const tool = defineWrite({
  name: 'transfer_cards',
  title: 'Move cards between the store and Anki',
  description:
    'Move cards between the built-in store and Anki with schedule and history, suspending the originals. query is required when leaving Anki.',
  effect: 'change',
  isSourceless: true,
  idempotent: true,
  input: {
    to: z.enum(['anki', 'store']),
    query: z.string().optional(),
    deck_name: z.string().optional(),
  },
  output: {
    moved: z.number(),
    skippedCount: z.number(),
    skipped: z.array(z.object({ cardId: z.number(), reason: z.string() })),
    notCarried: z.array(z.object({ what: z.string(), cards: z.number() })),
    remaining: z.number().optional(),
    message: prose,
  },
});

@Tool(tool)
export class TransferCardsTool {
  constructor(private readonly collections: Collections) {}

  writesTo(): Promise<readonly Source[]> {
    return Promise.resolve(SOURCES);
  }

  plan({ to, query, deck_name }: Input<typeof tool>, pace: Pace): PlanOf<typeof tool> {
    if (to === 'store' && !query?.trim()) {
      throw new InputError(
        'query is required when cards leave Anki. Give an Anki search, such as "deck:Spanish".',
      );
    }
    const from = this.collections.get(to === 'anki' ? 'store' : 'anki');
    const request = { from, query, deckName: deck_name?.trim() || undefined, pace };
    const move = async (change?: Change): Promise<Output<typeof tool>> => {
      const mover = await this.collections.resolve(Mover, to);
      const { moved, already, skipped, notCarried, remaining } = await mover.move({ ...request, change });
      const remarks = [
        !change && 'A dry run: nothing was written.',
        moved + already + skipped.length === 0 && 'No card matches.',
        already > 0 && `Skipped ${count(already, 'card')} that had moved before.`,
        skipped.length > MAX_LISTED && `The first ${MAX_LISTED} skipped cards are listed.`,
        remaining > 0 &&
          (change
            ? `Stopped with ${count(remaining, 'card')} to go. Repeat the same call to continue.`
            : `It had no time to look at ${count(remaining, 'card')}, and would see the same ones again. The real call takes them all.`),
      ];
      return {
        moved,
        skippedCount: already + skipped.length,
        skipped: skipped.slice(0, MAX_LISTED),
        notCarried,
        remaining: (change && remaining) || undefined,
        message: sentences(...remarks),
      };
    };
    const summary =
      to === 'anki' ? 'Moved cards from the store to Anki' : 'Moved cards from Anki to the store';
    return { summary, preview: move, apply: move };
  }
}
