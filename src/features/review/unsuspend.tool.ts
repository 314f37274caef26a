import { z } from 'zod';
import { defineTool, ids, type Input, type Output, Tool } from '../../toolkit';
import { CardStateService } from './card-state.service';
import { MAX_CARD_IDS, suspensionOutput } from './schemas';

const tool = defineTool({
  name: 'unsuspend',
  title: 'Unsuspend cards',
  description: 'Return suspended cards to study, on their old schedule.',
  effect: 'study',
  idempotent: true,
  input: { cards: ids(MAX_CARD_IDS) },
  output: { ...suspensionOutput, alreadyUnsuspended: z.array(z.number()) },
});

@Tool(tool)
export class UnsuspendTool {
  constructor(private readonly state: CardStateService) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { already, ...result } = await this.state.setSuspended(input.cards, false);
    return { ...result, alreadyUnsuspended: already };
  }
}
