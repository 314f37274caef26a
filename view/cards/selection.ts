import { signal } from '@preact/signals';
import { allOf, cardIds } from '../../src/collection/search';

/** Some cards of a search, or all of them but some. */
export class Selection {
  readonly isAll = signal(false);
  /** The chosen ones or, of all, those that are left out. */
  private readonly ids = signal(new Set<number>());

  has(id: number): boolean {
    return this.ids.value.has(id) !== this.isAll.value;
  }

  set(ids: number[], isChosen: boolean): void {
    const next = new Set(this.ids.peek());
    for (const id of ids) next[isChosen === this.isAll.peek() ? 'delete' : 'add'](id);
    this.ids.value = next;
  }

  setAll(isAll: boolean): void {
    [this.isAll.value, this.ids.value] = [isAll, new Set()];
  }

  count(total: number): number {
    return this.isAll.value ? total - this.ids.value.size : this.ids.value.size;
  }

  /** The search that finds just these, among those of `query`. */
  within(query: string): string {
    const ids = [...this.ids.value];
    if (!this.isAll.value) return cardIds(ids);
    return ids.length > 0 ? allOf(query, `-(${cardIds(ids)})`) : query;
  }
}
