import { uniq } from 'es-toolkit';
import { type RawBuilder, sql } from 'kysely';
import { ANY_TERM } from './indexing';
import type { Queries } from '../tables';

// Reads the index that `indexing.ts` writes. It only narrows the cards down: their text decides.

const MAX_TERMS = 60;

/** A search reads the holders of its rarest terms until few cards are left, or it has read this many. */
const SEARCH = { fewEnough: 50, terms: 4, holders: 60_000 };
const RANKING = { holders: 5000, best: 300 };

/** Rows of `ankimcp_search`, for a `from`. */
export type Shortlist = RawBuilder<{ card_id: number; text: string }>;

interface Counts {
  /** The rarest first. One that no indexed card holds has 0. */
  terms: { term: string; holders: number }[];
  /** Cards from this slot on were not in the index when it was counted. */
  end: number;
}

/** The cards that may hold all of the terms. Undefined when there are more than `limit`. */
export async function holdingAll(
  db: Queries,
  wanted: string[],
  limit: number,
): Promise<Shortlist | undefined> {
  const { terms, end } = await countHolders(db, wanted);
  let slots: number[] | undefined;
  let budget = SEARCH.holders;
  for (const { term, holders } of terms.slice(0, SEARCH.terms)) {
    budget -= holders;
    if (budget < 0 || (slots && slots.length <= SEARCH.fewEnough)) break;
    const [holding = []] = await readHolders(db, [term], end);
    const narrowed = slots ? inBoth(slots, holding) : holding;
    // Terms that go together are those of one common word.
    if (narrowed.length > limit && narrowed.length === slots?.length) break;
    slots = narrowed;
  }
  return slots && slots.length <= limit ? shortlist(slots, end) : undefined;
}

/** The cards that hold the most and the rarest of the terms. */
export async function holdingMost(db: Queries, wanted: string[]): Promise<Shortlist> {
  const { terms, end } = await countHolders(db, wanted);
  let budget = RANKING.holders;
  // Two terms are read however common they are, so that a card made of common words is found too.
  const chosen = terms
    .filter(({ holders }) => holders > 0)
    .filter(
      ({ holders }, i, [rarest]) =>
        (budget -= holders) >= 0 || (i < 2 && (rarest?.holders ?? 0) > RANKING.best),
    );

  const scores = new Map<number, number>();
  for (const slots of await readHolders(
    db,
    chosen.map(({ term }) => term),
    end,
  )) {
    const rarity = 1 / Math.log2(2 + slots.length);
    for (const slot of slots.slice(-RANKING.holders)) scores.set(slot, (scores.get(slot) ?? 0) + rarity);
  }
  const best = [...scores].sort((a, b) => b[1] - a[1]).slice(0, RANKING.best);
  return shortlist(
    best.map(([slot]) => slot),
    end,
  );
}

async function countHolders(db: Queries, wanted: string[]): Promise<Counts> {
  const terms = uniq(wanted).slice(0, MAX_TERMS);
  const rows = await db
    .selectFrom('ankimcp_terms')
    .select(['term', sql<number>`sum(holders)`.as('holders'), sql<number>`max(first + holders)`.as('next')])
    .where('term', 'in', [ANY_TERM, ...terms])
    .groupBy('term')
    .execute();
  const found = new Map(rows.map((row) => [row.term, row]));
  return {
    terms: terms
      .map((term) => ({ term, holders: found.get(term)?.holders ?? 0 }))
      .sort((a, b) => a.holders - b.holders),
    end: found.get(ANY_TERM)?.next ?? 0,
  };
}

/** Each term's slots before `end`, in order. */
async function readHolders(db: Queries, terms: string[], end: number): Promise<number[][]> {
  if (terms.length === 0) return [];
  const rows = await db
    .selectFrom('ankimcp_terms')
    .select(['term', 'first', 'gaps'])
    .where('term', 'in', terms)
    .where('first', '<', end)
    .orderBy('first')
    .execute();
  const slotsOf = new Map(terms.map((term): [string, number[]] => [term, []]));
  for (const { term, first, gaps } of rows) {
    const slots = slotsOf.get(term);
    let slot = first;
    for (const gap of JSON.parse(gaps) as number[]) slots?.push((slot += gap));
  }
  return [...slotsOf.values()];
}

/** Both lists are in order. */
function inBoth(a: number[], b: number[]): number[] {
  let at = 0;
  return a.filter((slot) => {
    while ((b[at] ?? Infinity) < slot) at++;
    return b[at] === slot;
  });
}

function shortlist(slots: number[], end: number): Shortlist {
  const rows = sql`select card_id, text from ankimcp_search`;
  const chosen = sql.raw(slots.join(', ') || 'null');
  return sql`(${rows} where slot in (${chosen}) union all ${rows} where slot >= ${end}) as shortlist`;
}
