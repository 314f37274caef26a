import { Injectable } from '@nestjs/common';
import { compact, uniq } from 'es-toolkit';
import { type PlainCard, Store } from '../../collection/store';
import { CHAT_RESULT_BYTES } from '../../config/limits';
import { isReadOnly } from '../../config/read-only';
import { Settings } from '../../config/settings';
import { NoteTypesService } from '../note-types';
import { PlainCardsService, writtenSides } from '../srs';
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
    private readonly store: Store,
    private readonly plainCards: PlainCardsService,
    private readonly types: NoteTypesService,
    private readonly settings: Settings,
  ) {}

  /** Newest first. */
  async cards({ q, limit, offset }: RequestFor<'cards'>): Promise<Replies['cards']> {
    const plain = await this.store.plain();
    let characters = 0;
    const fitting = (await plain.list({ q }, { limit, offset })).filter(({ front, back }, index) => {
      characters += 2 * (front.length + back.length);
      return index === 0 || characters <= CHAT_RESULT_BYTES;
    });
    return { cards: await this.listed(fitting), total: await plain.count({ q }) };
  }

  async card({ card }: RequestFor<'card'>): Promise<Replies['card']> {
    const [listed] = await this.listed([await this.plainCards.require(card)]);
    return { card: listed as ListedCard, access: accessOf(this.settings) };
  }

  private async listed(rows: PlainCard[]): Promise<ListedCard[]> {
    const infos = await this.store.call('cardsInfo', { cards: rows.map(({ card_id }) => card_id) });
    const types = await this.types.load(uniq(compact(infos).map(({ modelName }) => modelName)));
    return rows.map((row, at) => {
      const type = types.find(({ name }) => name === infos[at]?.modelName);
      const written = infos[at] && type ? writtenSides(infos[at], type) : {};
      return {
        id: row.card_id,
        front: row.front,
        back: row.back,
        written,
        suspended: row.suspended === 1,
        status: statusOf(row),
      };
    });
  }
}

function statusOf({ suspended, reps, due }: PlainCard): string {
  if (suspended) return 'Suspended';
  if (reps === 0) return 'New';
  const wait = Date.parse(due) - Date.now();
  return wait > 0 ? `Due ${inWords(wait)}` : 'Due';
}
