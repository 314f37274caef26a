import { z } from 'zod';
import { InputError } from '../../errors';
import {
  count,
  defineTool,
  type Input,
  type Output,
  prose,
  sentences,
  Tool,
  type ToolCall,
} from '../../toolkit';
import type { Change } from '../history/change';
import { Journal, recorded } from '../history/journal';
import { ToAnki } from './to-anki.service';
import { ToStore } from './to-store.service';
import { paceOf } from '../import/pace';

const MAX_LISTED = 30;

const tool = defineTool({
  name: 'transfer_cards',
  title: 'Move cards between the store and Anki',
  description:
    'Move cards between the built-in store and Anki with schedule and history, suspending the originals. query: an Anki search (required) when leaving Anki, else text to match.',
  effect: 'change',
  idempotent: true,
  toolsets: ['transfer'],
  input: {
    to: z.enum(['anki', 'store']),
    query: z.string().optional(),
    deck_name: z.string().optional(),
    dry_run: z.boolean().optional(),
  },
  output: {
    moved: z.number(),
    skippedCount: z.number(),
    skipped: z.array(z.object({ cardId: z.number(), reason: z.string() })),
    notCarried: z.array(z.object({ what: z.string(), cards: z.number() })),
    remaining: z.number().optional(),
    dryRun: z.boolean().optional(),
    ...recorded,
    message: prose,
  },
});

@Tool(tool)
export class TransferCardsTool {
  constructor(
    private readonly toAnki: ToAnki,
    private readonly toStore: ToStore,
    private readonly journal: Journal,
  ) {}

  async run(
    { to, query, deck_name, dry_run }: Input<typeof tool>,
    call: ToolCall,
  ): Promise<Output<typeof tool>> {
    if (to === 'store' && !query?.trim()) {
      throw new InputError(
        'query is required when cards leave Anki. Give an Anki search, such as "deck:Spanish".',
      );
    }
    const request = { query, deckName: deck_name?.trim() || undefined, pace: paceOf(call) };
    const move = async (change?: Change): Promise<Output<typeof tool>> => {
      const mover = to === 'anki' ? this.toAnki : this.toStore;
      const { moved, skipped, notCarried, remaining } = await mover.move({ ...request, change });
      const remarks = [
        dry_run && 'A dry run: nothing was written.',
        moved + skipped.length === 0 && 'No card matches.',
        skipped.length > MAX_LISTED && `The first ${MAX_LISTED} skipped cards are listed.`,
        remaining > 0 && `Stopped with ${count(remaining, 'card')} to go. Repeat the same call to continue.`,
      ];
      return {
        moved,
        skippedCount: skipped.length,
        skipped: skipped.slice(0, MAX_LISTED),
        notCarried,
        remaining: remaining || undefined,
        dryRun: dry_run || undefined,
        message: sentences(...remarks),
      };
    };
    const summary =
      to === 'anki' ? 'Moved cards from the store to Anki' : 'Moved cards from Anki to the store';
    return dry_run ? move() : this.journal.record({ summary, touches: {} }, move);
  }
}
