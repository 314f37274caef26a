export interface Page<T> {
  items: T[];
  /** Set when the list was cut. */
  message?: string;
}

export function page<T>(all: readonly T[], limit: number, offset = 0): Page<T> {
  const items = all.slice(offset, offset + limit);
  const next = offset + items.length;
  if (next >= all.length) return { items };
  return { items, message: `Showing ${offset + 1}-${next} of ${all.length}. Pass offset ${next} for more.` };
}
