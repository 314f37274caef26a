import { groupBy, range, uniq } from 'es-toolkit';
import { buildCard, type Card, type CardDraft, type WholeCard } from './card';
import { inBatches, insertCards } from './rows';
import { timestamp } from './schedule';
import type { Queries } from './tables';

/** An entry's next card falls due this many entries further down the list. */
const SIBLING_DISTANCE = 20;

export interface NewCard {
  card: WholeCard;
  /** Its entry's place in the list. */
  group: number;
  wantedId?: number;
}

export interface Sorted {
  fresh: NewCard[];
  skipped: number;
  sameFront: number[];
  /** Cards of the store that an entry would have made again. They are siblings of its fresh ones. */
  twins: { card_id: number; group: number }[];
}

/**
 * Checks the drafts, and gives each a microsecond of its own. srs-mcp sorts by time alone, so it too then
 * keeps the list's order and siblings apart.
 */
export function layOut(groups: CardDraft[][], now: Date): NewCard[] {
  const drafts = groups.flatMap((siblings, group) =>
    siblings.map((draft, ordinal) => ({ draft, group, turn: group + ordinal * SIBLING_DISTANCE })),
  );
  const start = new Date(now.getTime() - Math.ceil((drafts.length - 1) / 1000));
  const turns = new Map(drafts.toSorted((a, b) => a.turn - b.turn).map((each, turn) => [each, turn]));

  return drafts.map((each, position) => {
    const card = { ...buildCard(each.draft, now), created: timestamp(start, position) };
    const due = timestamp(start, turns.get(each));
    const isNew = (each.draft.schedule?.stability ?? null) === null;
    return {
      card: isNew ? withValues(card, { due }) : card,
      group: each.group,
      wantedId: each.draft.card_id,
    };
  });
}

/** Leaves out what the store has already, and what the list repeats. */
export async function sortOut(db: Queries, cards: NewCard[], keepDuplicates: boolean): Promise<Sorted> {
  const oldestWithFront = new Map<string, number>();
  const known = new Map<string, number | undefined>();
  for (const fronts of inBatches(uniq(cards.map(({ card }) => card.front)))) {
    const older = db.selectFrom('cards').select(['card_id', 'front', 'back']).where('front', 'in', fronts);
    for (const card of (await older.execute()).sort((a, b) => b.card_id - a.card_id)) {
      oldestWithFront.set(card.front, card.card_id);
      known.set(textOf(card), card.card_id);
    }
  }

  const fresh: NewCard[] = [];
  const twins: Sorted['twins'] = [];
  for (const each of cards) {
    const text = textOf(each.card);
    const twin = known.get(text);
    if (keepDuplicates || !known.has(text)) fresh.push(each);
    else if (twin !== undefined) twins.push({ card_id: twin, group: each.group });
    known.set(text, twin);
  }
  const sameFront = uniq(fresh.flatMap(({ card }) => oldestWithFront.get(card.front) ?? []));
  return { fresh, skipped: cards.length - fresh.length, sameFront, twins };
}

/** Gives the cards in their order, each with its id. */
export async function insertNewCards(
  db: Queries,
  { fresh, twins }: Sorted,
  reservedIds: ReadonlySet<number>,
  now: Date,
): Promise<WholeCard[]> {
  const written = new Map<NewCard, WholeCard>();
  const insert = async (some: NewCard[], ids: (number | undefined)[]): Promise<void> => {
    const byId = new Map(some.map((each, i) => [ids[i], each]));
    const cards = [...byId].flatMap(([id, { card }]) =>
      id === undefined ? [] : withValues(card, { card_id: id }),
    );
    for (const card of await insertCards(db, cards)) {
      const each = byId.get(card.card_id);
      if (each) written.set(each, card);
    }
  };

  await insert(
    fresh,
    fresh.map(({ wantedId }) => wantedId),
  );
  // Goes round again only if another program takes one of the ids in between.
  while (written.size < fresh.length) {
    const waiting = fresh.filter((each) => !written.has(each));
    await insert(waiting, await freeIds(db, waiting.length, reservedIds, now));
  }

  const members = [...written].map(([{ group }, { card_id }]) => ({ card_id, group }));
  await markSiblings(db, members, twins);
  return fresh.flatMap((each) => written.get(each) ?? []);
}

/** The latest milliseconds that are no card's id. None is in the future, where srs-mcp would run into it. */
async function freeIds(
  db: Queries,
  wanted: number,
  reserved: ReadonlySet<number>,
  now: Date,
): Promise<number[]> {
  let free: number[] = [];
  const span = Math.max(wanted, 100);
  for (let end = now.getTime() + 1; free.length < wanted; end -= span) {
    const start = end - span;
    const inRange = db.selectFrom('cards').where('card_id', '>=', start).where('card_id', '<', end);
    const taken = new Set((await inRange.select('card_id').execute()).map((row) => row.card_id));
    free = [...range(start, end).filter((id) => !taken.has(id) && !reserved.has(id)), ...free];
  }
  return free.slice(-wanted);
}

async function markSiblings(db: Queries, added: Sorted['twins'], twins: Sorted['twins']): Promise<void> {
  const grown = new Set(added.map(({ group }) => group));
  const members = [...twins.filter(({ group }) => grown.has(group)), ...added];
  const entries = new Map<number, number>();
  for (const [first, ...others] of Object.values(groupBy(members, ({ group }) => group))) {
    if (!first || others.length === 0) continue;
    for (const { card_id } of [first, ...others]) entries.set(card_id, first.card_id);
  }
  for (const rows of inBatches([...entries].map(([card_id, entry]) => ({ card_id, entry })))) {
    await db
      .insertInto('ankimcp_siblings')
      .values(rows)
      .onConflict((on) => on.column('card_id').doUpdateSet((eb) => ({ entry: eb.ref('excluded.entry') })))
      .execute();
  }
}

/** The id and the due time are each kept twice: in a column, and in the JSON. */
function withValues(card: WholeCard, values: Partial<Pick<Card, 'card_id' | 'due'>>): WholeCard {
  return { ...card, ...values, fsrs: JSON.stringify({ ...(JSON.parse(card.fsrs) as object), ...values }) };
}

function textOf({ front, back }: Pick<Card, 'front' | 'back'>): string {
  return `${front}\0${back}`;
}
