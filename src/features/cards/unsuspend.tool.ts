import { z } from 'zod';
import { defineTool, ids, type Input, type Output, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStateService } from './card-state.service';
import { MAX_CARD_IDS, suspensionOutput } from '../review/schemas';

const tool = defineTool({
  name: 'unsuspend',
  title: 'Unsuspend cards',
  description: 'Return suspended Anki cards to study, on their old schedule.',
  effect: 'study',
  idempotent: true,
  input: { cards: ids(MAX_CARD_IDS) },
  output: { ...suspensionOutput, alreadyUnsuspended: z.array(z.number()), ...recorded },
});

@Tool(tool)
export class UnsuspendTool {
  constructor(
    private readonly state: CardStateService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = { summary: 'Unsuspended cards', touches: { cardMarks: input.cards }, optional: true };
    return this.journal.record(plan, async () => {
      const { already, ...result } = await this.state.setSuspended(input.cards, false);
      return { ...result, alreadyUnsuspended: already };
    });
  }
}
