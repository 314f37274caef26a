import { z } from 'zod';
import { GAP_OPENING } from '../../content/cloze';
import { InputError } from '../../errors';
import { defineWrite, type Input, type PlanOf, prose, quoteAll, Tool } from '../../toolkit';
import { checkedSide } from './card';
import { CardStore } from './card-store';
import { cardsOf, markupWarning } from './entries';
import { siblingsOf } from './siblings';
import { storeCards } from './store-cards.kind';
import { mentionStored } from './studying';

const editCard = defineWrite({
  name: 'edit_card',
  title: 'Edit a card in the built-in store',
  description:
    'Change the front, the back or both of a card in the built-in store, not Anki. Its schedule is kept.',
  effect: 'change',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int(), front: z.string().optional(), back: z.string().optional() },
  output: { card_id: z.number(), front: z.string(), back: z.string(), deck: z.string(), message: prose },
});

@Tool(editCard)
export class EditCardTool {
  constructor(private readonly store: CardStore) {}

  async plan({ card_id, front, back }: Input<typeof editCard>): Promise<PlanOf<typeof editCard>> {
    if (front === undefined && back === undefined)
      throw new InputError('Give a new `front`, a new `back`, or both.');
    const sides = {
      ...(front !== undefined && { front: checkedSide('front', front) }),
      ...(back !== undefined && { back: checkedSide('back', back) }),
      ...(front !== undefined && GAP_OPENING.test(front) && oneClozeCard(front, back)),
    };
    const card = await this.store.require(card_id);
    const siblings = await this.store.read((db) => siblingsOf(db, card_id));
    const message =
      siblings.length > 0
        ? `The other cards of its entry keep their text: ${quoteAll(siblings)}.`
        : undefined;
    return {
      summary: `Edited ${mentionStored(card)}`,
      touches: storeCards.of([card_id]),
      preview: { ...card, ...sides, message, warning: markupWarning([sides]) },
      apply: () => this.store.edit(card_id, sides),
    };
  }
}

function oneClozeCard(text: string, extra?: string): { front: string; back: string } {
  const [card, ...others] = cardsOf({ front: text, back: extra });
  if (card && others.length === 0) return { front: card.front, back: card.back };
  throw new InputError(
    '`front` has several cloze numbers, and one card takes one. Edit each card that has one, and add new ones with add_card.',
  );
}

const deleteCard = defineWrite({
  name: 'delete_card',
  title: 'Delete a card from the built-in store',
  description: 'Delete a card from the built-in store, not Anki. To only set it aside, use suspend_card.',
  effect: 'delete',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int() },
  output: { card_id: z.number(), deleted: z.boolean() },
});

@Tool(deleteCard)
export class DeleteCardTool {
  constructor(private readonly store: CardStore) {}

  async plan({ card_id }: Input<typeof deleteCard>): Promise<PlanOf<typeof deleteCard>> {
    return {
      summary: `Deleted ${mentionStored(await this.store.require(card_id))}`,
      touches: storeCards.of([card_id]),
      preview: { card_id, deleted: true },
      apply: () => this.store.delete(card_id),
    };
  }
}
