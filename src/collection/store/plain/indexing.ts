import { setTimeout as sleep, setImmediate as yieldToOthers } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { sql } from 'kysely';
import { NO_SLOT, type PlainCard, type Queries, type StoreDatabase, type Tables } from '../tables';
import { fold } from './fold';
import { termsIn } from './terms';

// Keeps `ankimcp_search` and `ankimcp_terms` in step with the cards, whichever program wrote them.
//
// A card that is added or edited has no slot, and every look-up reads its text. Once there are enough of
// them, they get the next slots and their terms are written as one batch. No slot is given twice, so the
// terms of a card that was edited or deleted lead nowhere.

export const MAX_UNINDEXED = 500;
const BATCH = { cards: 20_000, characters: 4_000_000 };

/** A call indexes for no longer, and reads the rest. The next one goes on. */
const INDEXING_MS = 10_000;

/** Between batches. srs-mcp tries a locked SQLite file every 100 ms, and gives up after five seconds. */
const PAUSE_MS = 110;

/** The term that every card of a batch holds. Its rows tell which slots were given. */
export const ANY_TERM = '';

type Sided = Pick<PlainCard, 'card_id' | 'front' | 'back'>;
type SearchRow = Tables['ankimcp_search'];

/** Both databases limit the values in one statement. */
const inBatches = <T>(rows: T[]): T[][] => chunk(rows, 1000);

export async function catchUp(database: StoreDatabase): Promise<void> {
  const deadline = Date.now() + INDEXING_MS;
  for (let batch = 0; ; batch++) {
    const { unindexed, unfolded } = await database.read(backlog);
    const isIndexing = unindexed >= MAX_UNINDEXED && Date.now() < deadline;
    if (!isIndexing && unfolded === 0) return;
    if (batch > 0 && database.kind === 'sqlite') await sleep(PAUSE_MS);
    await database.write(async (db) => {
      await database.lock(db, 'search');
      await (isIndexing ? indexBatch(db, database) : foldBatch(db, database));
    });
  }
}

/** For cards that this transaction has written. It spares the next look-up a write of its own. */
export async function foldCards(db: Queries, cards: Sided[]): Promise<void> {
  await writeText(
    db,
    cards.map((card) => ({ card_id: card.card_id, text: foldedText(card), slot: NO_SLOT })),
  );
}

async function backlog(db: Queries): Promise<{ unindexed: number; unfolded: number }> {
  const { rows } = await sql<{ unindexed: number; unfolded: number }>`select
    (select count(*) from (
      select 1 from ankimcp_search where slot = ${sql.lit(NO_SLOT)} limit ${sql.lit(MAX_UNINDEXED)}) a) as unindexed,
    (select count(*) from (select 1 from ankimcp_search where text is null limit 1) b) as unfolded`.execute(
    db,
  );
  return rows[0] ?? { unindexed: 0, unfolded: 0 };
}

async function foldBatch(db: Queries, database: StoreDatabase): Promise<void> {
  const stale = db.selectFrom('ankimcp_search').select('card_id').where('text', 'is', null);
  await writeText(db, await readText(db, database, await stale.limit(BATCH.cards).execute()));
}

async function indexBatch(db: Queries, database: StoreDatabase): Promise<void> {
  const { next: first, isMostlyDead } = await slotsSoFar(db);
  // A transaction of its own: one that went on to lock cards could deadlock with whoever edits them.
  if (isMostlyDead) return beginAgain(db, first);
  const waiting = db.selectFrom('ankimcp_search').select('card_id').where('slot', '=', NO_SLOT);
  const rows = await readText(db, database, await waiting.limit(BATCH.cards).execute());

  const holdersOf = new Map<string, number[]>();
  for (const [offset, { text }] of rows.entries()) {
    for (const term of termsIn(text).concat(ANY_TERM)) {
      const holders = holdersOf.get(term);
      if (!holders) holdersOf.set(term, [offset]);
      else if (holders.at(-1) !== offset) holders.push(offset);
    }
    if (offset % 1000 === 999) await yieldToOthers();
  }

  const terms = [...holdersOf].map(([term, holders]) => {
    const gaps = JSON.stringify(holders.map((offset, i) => offset - (holders[i - 1] ?? 0)));
    return { term, first, holders: holders.length, gaps };
  });
  for (const batch of inBatches(terms)) await db.insertInto('ankimcp_terms').values(batch).execute();
  await writeText(
    db,
    rows.map((row, offset) => ({ ...row, slot: first + offset })),
  );
}

/** The next slot, and whether most of those in the index lead nowhere. */
async function slotsSoFar(db: Queries): Promise<{ next: number; isMostlyDead: boolean }> {
  const batches = db.selectFrom('ankimcp_terms').where('term', '=', ANY_TERM);
  const { given, next } = await batches
    .select([
      sql<number>`coalesce(sum(holders), 0)`.as('given'),
      sql<number>`coalesce(max(first + holders), 0)`.as('next'),
    ])
    .executeTakeFirstOrThrow();
  const { cards } = await db
    .selectFrom('ankimcp_search')
    .select(db.fn.countAll<number>().as('cards'))
    .executeTakeFirstOrThrow();
  return { next, isMostlyDead: given > 2 * cards };
}

/** Empties the index. A batch with no cards remembers the next slot. */
async function beginAgain(db: Queries, next: number): Promise<void> {
  await db.deleteFrom('ankimcp_terms').execute();
  await db
    .insertInto('ankimcp_terms')
    .values({ term: ANY_TERM, first: next, holders: 0, gaps: '[]' })
    .execute();
  await db.updateTable('ankimcp_search').set({ slot: NO_SLOT }).execute();
}

/** The folded text of as many of these as make a batch. Until the transaction ends, nobody can edit them. */
async function readText(
  db: Queries,
  database: StoreDatabase,
  wanted: { card_id: number }[],
): Promise<(SearchRow & { text: string })[]> {
  const rows = [];
  let characters = 0;
  for (const ids of inBatches(wanted.map((row) => row.card_id))) {
    const cards = await db
      .selectFrom('cards')
      .select(['card_id', 'front', 'back'])
      .where('card_id', 'in', ids)
      .$if(database.kind === 'postgres', (query) => query.forShare())
      .execute();
    if (cards.length < ids.length) await forgetGone(db, ids);
    for (const card of cards) {
      const text = foldedText(card);
      rows.push({ card_id: card.card_id, text, slot: NO_SLOT });
      characters += text.length;
      if (characters > BATCH.characters) return rows;
    }
  }
  return rows;
}

/** A card may have gone without firing a trigger. One that an undo has only just replaced is still there. */
async function forgetGone(db: Queries, ids: number[]): Promise<void> {
  await db
    .deleteFrom('ankimcp_search')
    .where('card_id', 'in', ids)
    .where(sql<boolean>`not exists (select 1 from cards where card_id = ankimcp_search.card_id)`)
    .execute();
}

async function writeText(db: Queries, rows: SearchRow[]): Promise<void> {
  for (const batch of inBatches(rows)) {
    await db
      .insertInto('ankimcp_search')
      .values(batch)
      .onConflict((on) =>
        on.column('card_id').doUpdateSet({ text: sql`excluded.text`, slot: sql`excluded.slot` }),
      )
      .execute();
  }
}

function foldedText({ front, back }: Sided): string {
  return fold(`${front} ${back}`);
}
