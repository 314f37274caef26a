import { Injectable } from '@nestjs/common';
import { setRecent } from '../../recent';
import type { Scope } from './protocol';

const MAX_SITTINGS = 20;

/** The sittings of views in chats, which have no storage to carry one through a reload. */
@Injectable()
export class KeptSittings {
  private readonly kept = new Map<string, string>();

  /** Keeps `sitting`. Without one, gives the one that was kept. */
  exchange(scope: Scope, sitting: string | undefined): string | undefined {
    if (sitting === undefined) return this.kept.get(keyOf(scope));
    setRecent(this.kept, keyOf(scope), sitting, MAX_SITTINGS);
    return undefined;
  }

  forget(scope: Scope): void {
    this.kept.delete(keyOf(scope));
  }
}

function keyOf({ source, deck_name, query, q, practice }: Scope): string {
  return JSON.stringify([source, deck_name ?? '', q ?? query ?? '', Boolean(practice)]);
}
