import { z } from 'zod';
import { defineTool, type Input, type Output, quote, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStore } from './card-store';
import { gradeOf } from './schedule';

const tool = defineTool({
  name: 'grade_card',
  title: 'Grade a card in the built-in store',
  description:
    'Record how the user recalled a card in the built-in store, not Anki, and schedule it. A wrong answer is again, never hard.',
  effect: 'study',
  concurrent: true,
  input: {
    card_id: z.int(),
    rating: z.string().trim().toLowerCase().describe('again, hard, good, easy, or 1-4'),
  },
  output: { card_id: z.number(), rating: z.string(), next_due: z.string(), reps: z.number(), ...recorded },
});

@Tool(tool)
export class GradeCardTool {
  constructor(
    private readonly store: CardStore,
    private readonly journal: Journal,
  ) {}

  async run({ card_id, rating }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = {
      summary: `Graded store card ${card_id} ${quote(rating)}`,
      touches: { storeCards: [card_id] },
      optional: true,
    };
    return this.journal.record(plan, async () => {
      const card = await this.store.grade(card_id, gradeOf(rating), new Date());
      const warning = card.suspended ? 'The card stays suspended until unsuspend_card.' : undefined;
      return { card_id, rating, next_due: card.due, reps: card.reps, warning };
    });
  }
}
