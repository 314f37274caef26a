const MAX_PAGE_CHARACTERS = 1_000_000;

export interface Page<T> {
  items: T[];
  /** Set when the list was cut. */
  message?: string;
}

/** Where only the start of a list was read, `total` is its whole length. */
export function page<T>(all: readonly T[], limit: number, offset = 0, total = all.length): Page<T> {
  const items = all.slice(offset, offset + limit);
  const next = offset + items.length;
  if (next >= total) return { items };
  return { items, message: `Showing ${offset + 1}-${next} of ${total}. Pass offset ${next} for more.` };
}

/** The first items, for as long as their text fits a page. Always at least one, so that paging moves on. */
export function withinBudget<T>(items: readonly T[], charactersOf: (item: T) => number): T[] {
  let characters = 0;
  return items.filter((item, index) => {
    characters += charactersOf(item);
    return index === 0 || characters <= MAX_PAGE_CHARACTERS;
  });
}
