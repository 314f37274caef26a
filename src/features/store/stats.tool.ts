import { z } from 'zod';
import { defineTool, type Input, type Output, Tool } from '../../toolkit';
import { CardStore } from './card-store';

const tool = defineTool({
  name: 'stats',
  title: 'Statistics of the built-in store',
  description: 'Counts, retention, streak and a 7-day forecast for the built-in store, not Anki.',
  effect: 'read',
  input: { deck: z.string().optional() },
  output: {
    total: z.number(),
    due_now: z.number(),
    new_waiting: z.number().optional().describe("New cards over today's limit"),
    suspended: z.number(),
    reviews: z.number(),
    decks: z.array(z.string()),
    retention: z.number().nullable().describe('Share of reviews passed in the last 30 days'),
    retention_basis: z.string().optional(),
    streak: z.number().describe('Days in a row'),
    forecast: z.array(z.object({ date: z.string(), due: z.number() })),
  },
});

@Tool(tool)
export class StatsTool {
  constructor(private readonly store: CardStore) {}

  run({ deck }: Input<typeof tool>): Promise<Output<typeof tool>> {
    return this.store.stats(deck, new Date());
  }
}
