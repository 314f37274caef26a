import { Injectable } from '@nestjs/common';
import { isReadOnly } from '../../config/read-only';
import { Settings } from '../../config/settings';
import { withinBudget } from '../../toolkit';
import { type Card, CardStore } from '../store';
import type { ListedCard, StoreAccess } from './home-protocol';
import { inWords } from './next-due';
import type { Replies, RequestFor } from './protocol';

export const accessOf = (settings: Settings): StoreAccess => ({
  readOnly: isReadOnly(settings),
  canUndo: settings.journal,
});

/** The store's cards as the view lists and edits them. */
@Injectable()
export class StoreList {
  constructor(
    private readonly store: CardStore,
    private readonly settings: Settings,
  ) {}

  /** Newest first. */
  async cards({ q, limit, offset }: RequestFor<'cards'>): Promise<Replies['cards']> {
    const found = await this.store.find({ q }, { limit, offset });
    const fitting = withinBudget(found, ({ front, back }) => front.length + back.length);
    return { cards: fitting.map(listed), total: await this.store.count({ q }) };
  }

  async card({ card }: RequestFor<'card'>): Promise<Replies['card']> {
    return { card: listed(await this.store.require(card)), access: accessOf(this.settings) };
  }
}

function listed(card: Card): ListedCard {
  const { card_id: id, front, back } = card;
  return { id, front, back, suspended: card.suspended === 1, status: statusOf(card) };
}

function statusOf({ suspended, reps, due }: Card): string {
  if (suspended) return 'Suspended';
  if (reps === 0) return 'New';
  const wait = Date.parse(due) - Date.now();
  return wait > 0 ? `Due ${inWords(wait)}` : 'Due';
}
