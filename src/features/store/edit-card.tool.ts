import { z } from 'zod';
import { InputError } from '../../errors';
import { defineWrite, type Input, type PlanOf, Tool } from '../../toolkit';
import { checkedSide } from './card';
import { CardStore } from './card-store';
import { storeCards } from './store-cards.kind';
import { mentionStored } from './studying';

const tool = defineWrite({
  name: 'edit_card',
  title: 'Edit a card in the built-in store',
  description:
    'Change the front, the back or both of a card in the built-in store, not Anki. Its schedule is kept.',
  effect: 'change',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int(), front: z.string().optional(), back: z.string().optional() },
  output: { card_id: z.number(), front: z.string(), back: z.string(), deck: z.string() },
});

@Tool(tool)
export class EditCardTool {
  constructor(private readonly store: CardStore) {}

  async plan({ card_id, front, back }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    if (front === undefined && back === undefined)
      throw new InputError('Give a new `front`, a new `back`, or both.');
    const sides = {
      ...(front !== undefined && { front: checkedSide('front', front) }),
      ...(back !== undefined && { back: checkedSide('back', back) }),
    };
    const card = await this.store.require(card_id);
    return {
      summary: `Edited ${mentionStored(card)}`,
      touches: storeCards.of([card_id]),
      preview: { ...card, ...sides },
      apply: () => this.store.edit(card_id, sides),
    };
  }
}
