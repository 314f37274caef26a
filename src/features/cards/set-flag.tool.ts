import { z } from 'zod';
import { defineTool, ids, type Input, type Output, prose, quoteAll, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStateService } from './card-state.service';
import { MAX_REWRITTEN_CARDS } from '../review/schemas';

const tool = defineTool({
  name: 'set_flag',
  title: 'Flag Anki cards',
  description: 'Flag cards: 1 red, 2 orange, 3 green, 4 blue, 5 pink, 6 turquoise, 7 purple, 0 none.',
  effect: 'change',
  idempotent: true,
  input: { cards: ids(MAX_REWRITTEN_CARDS), flag: z.int().min(0).max(7) },
  output: {
    success,
    flag: z.number(),
    cardsChanged: z.number(),
    unchanged: z.array(z.number()),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class SetFlagTool {
  constructor(
    private readonly state: CardStateService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = { summary: `Set the flag of cards to ${input.flag}`, touches: { cardMarks: input.cards } };
    return this.journal.record(plan, async () => {
      const { changed, already, failed } = await this.state.setFlag(input.cards, input.flag);
      return {
        success: failed.length === 0,
        flag: input.flag,
        cardsChanged: changed.length,
        unchanged: [...already, ...failed],
        message: failed.length > 0 ? `Anki did not flag ${quoteAll(failed)}.` : undefined,
      };
    });
  }
}
