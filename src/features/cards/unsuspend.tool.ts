import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineWrite, ids, type Input, type PlanOf, Tool } from '../../toolkit';
import { planSuspension } from './marks';
import { MAX_CARD_IDS, suspensionOutput } from './schemas';

const tool = defineWrite({
  name: 'unsuspend',
  title: 'Unsuspend cards',
  description: 'Return suspended Anki cards to study, on their old schedule.',
  effect: 'study',
  idempotent: true,
  input: { cards: ids(MAX_CARD_IDS) },
  output: { ...suspensionOutput, alreadyUnsuspended: z.array(z.number()) },
});

@Tool(tool)
export class UnsuspendTool {
  constructor(private readonly anki: AnkiClient) {}

  plan({ cards }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    return planSuspension(this.anki, cards, false);
  }
}
