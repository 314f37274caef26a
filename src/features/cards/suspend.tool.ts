import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineWrite, ids, type Input, type PlanOf, Tool } from '../../toolkit';
import { planSuspension } from './marks';
import { MAX_CARD_IDS, suspensionOutput } from './schemas';

const tool = defineWrite({
  name: 'suspend',
  title: 'Suspend cards',
  description: 'Keep Anki cards out of study until they are unsuspended.',
  effect: 'study',
  idempotent: true,
  input: { cards: ids(MAX_CARD_IDS) },
  output: { ...suspensionOutput, alreadySuspended: z.array(z.number()) },
});

@Tool(tool)
export class SuspendTool {
  constructor(private readonly anki: AnkiClient) {}

  plan({ cards }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    return planSuspension(this.anki, cards, true);
  }
}
