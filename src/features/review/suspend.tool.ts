import { z } from 'zod';
import { defineTool, ids, type Input, type Output, Tool } from '../../toolkit';
import { CardStateService } from './card-state.service';
import { MAX_CARD_IDS, suspensionOutput } from './schemas';

const tool = defineTool({
  name: 'suspend',
  title: 'Suspend cards',
  description: 'Keep cards out of study until they are unsuspended.',
  effect: 'study',
  idempotent: true,
  input: { cards: ids(MAX_CARD_IDS) },
  output: { ...suspensionOutput, alreadySuspended: z.array(z.number()) },
});

@Tool(tool)
export class SuspendTool {
  constructor(private readonly state: CardStateService) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { already, ...result } = await this.state.setSuspended(input.cards, true);
    return { ...result, alreadySuspended: already };
  }
}
