import type { TestClient } from './client';

/** Follows a list's offsets to its end, and gives the items under `key`. */
export async function allPages(call: TestClient['call'], tool: string, args: object, key = 'cards') {
  const items: any[] = [];
  for (let offset = 0; !Number.isNaN(offset);) {
    const page = await call(tool, { ...args, offset });
    items.push(...page[key]);
    offset = Number(/Pass offset (\d+)/.exec(page.message)?.[1]);
  }
  return items;
}
