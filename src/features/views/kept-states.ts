import { Injectable } from '@nestjs/common';
import { setRecent } from '../../recent';
import type { Replies, RequestFor } from './protocol';

const MAX_STATES = 20;

type Asked = RequestFor<'keep'>['asked'];

/** The state of the app in each chat, which has no storage to carry it through a reload. */
@Injectable()
export class KeptStates {
  private readonly kept = new Map<string, string>();

  exchange({ asked, state }: RequestFor<'keep'>): Replies['keep'] {
    if (state === undefined) return { state: this.kept.get(keyOf(asked)) };
    setRecent(this.kept, keyOf(asked), state, MAX_STATES);
    return {};
  }

  forget(asked: Asked): void {
    this.kept.delete(keyOf(asked));
  }
}

function keyOf({ source, deck_name, query, q, practice, page }: Asked): string {
  return JSON.stringify([source, deck_name ?? '', q ?? query ?? '', Boolean(practice), page]);
}
