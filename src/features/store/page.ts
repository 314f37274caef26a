import { z } from 'zod';
import { offset, Reply, withinBudget } from '../../toolkit';
import type { Card } from './card';
import type { Range } from './listing';

// What `due_cards` and `list_cards` share.

const MAX_PAGE_CARDS = 500;

export const pageInput = {
  q: z.string().optional().describe('Text in the front or back; case and accents are ignored'),
  offset,
  deck: z.string().optional().describe('Only imported and older cards have one; prefer q'),
};

export const pageLimit = (fallback: number): z.ZodDefault<z.ZodInt> =>
  z.int().default(fallback).describe(`Up to ${MAX_PAGE_CARDS}`);

export const listedCard = z.object({
  card_id: z.number(),
  front: z.string(),
  back: z.string(),
  deck: z.string(),
  due: z.string(),
});

interface Listing {
  find: (range: Range) => Promise<Card[]>;
  /** What there is to say once the list has ended, after so many cards. */
  atEnd?: (listed: number) => Promise<string | undefined>;
}

/** The text block is a bare list, as srs-mcp's callers expect, so a second block says when it was cut. */
export async function pageOfCards<T>(
  { find, atEnd }: Listing,
  { limit, offset = 0 }: Range,
  shape: z.ZodType<T>,
): Promise<Reply<{ cards: T[]; message?: string }>> {
  const size = Math.min(Math.max(limit, 1), MAX_PAGE_CARDS);
  const found = await find({ limit: size + 1, offset });
  const fitting = withinBudget(found.slice(0, size), ({ front, back }) => front.length + back.length);
  const cards = fitting.map((card) => shape.parse(card));

  const next = offset + cards.length;
  const message =
    cards.length < found.length
      ? `Showing ${offset + 1}-${next}. Pass offset ${next} for more.`
      : await atEnd?.(next);
  if (message === undefined) return new Reply({ cards }, { text: cards });
  return new Reply({ cards, message }, { text: cards, content: [{ type: 'text', text: message }] });
}
