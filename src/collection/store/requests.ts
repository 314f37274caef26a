import { randomInt } from 'node:crypto';
import { sql } from 'kysely';
import { openDatabase } from '../../database/format';
import type { DatabaseLocation } from '../../database/location';
import { AnkimcpError } from '../../errors';
import { QUEUE } from '../actions/cards';
import type { Call, Outcome } from '../requests/link';
import { CHANGED, READ_REVISION } from '../requests/revisions';
import { saveCards } from './cards';
import { STORE_FORMAT } from './format';
import { absorbChanges } from './plain/absorb';
import { rebuildIfStale } from './plain/derived';
import { woken } from './schedule';
import { type Catalogue, type Options, Session } from './session';
import type { Card, Queries, State, StoreDatabase } from './tables';

/** What a call to the store carries in the place of parameters. */
export interface Work<T = unknown> {
  writes: boolean;
  run(session: Session): T | Promise<T>;
}

/** Carries out the requests to one database. A request that writes is one transaction. */
export class Requests {
  /** It holds while the store has that revision. */
  private known?: { revision: number; catalogue: Catalogue };

  constructor(
    readonly database: StoreDatabase,
    private readonly options: Options,
  ) {}

  static async open(location: DatabaseLocation, options: Options): Promise<Requests> {
    const database = await openDatabase(location, STORE_FORMAT);
    try {
      await rebuildIfStale(database);
      return new Requests(database, options);
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  async carryOut(calls: Call[]): Promise<Outcome[]> {
    if (!calls.some((call) => workOf(call)?.writes)) {
      const read = await this.database.read(async (db) => {
        const { session, isBehind } = await this.begin(db);
        return isBehind ? undefined : this.ended(session, await this.runAll(session, calls));
      });
      if (read) return read;
    }
    const [session, outcomes] = await this.database.write(async (db) => {
      // So that no other program writes between our look at what it has changed and our own writes.
      if (this.database.kind === 'postgres') await sql`lock table cards in exclusive mode`.execute(db);
      const { session, isBehind } = await this.begin(db);
      if (isBehind) await catchUpWithOthers(session);
      const outcomes = await this.runAll(session, calls);
      await db.deleteFrom('ankimcp_changed').execute();
      await db.updateTable('ankimcp_state').set(session.state).execute();
      return [session, outcomes] as const;
    });
    return this.ended(session, outcomes);
  }

  private async begin(db: Queries): Promise<{ session: Session; isBehind: boolean }> {
    const { rows } = await sql<State & { changed: boolean }>`
      select *, exists (select 1 from ankimcp_changed) as changed from ankimcp_state`.execute(db);
    const { changed, ...state } = rows[0] as (typeof rows)[0];
    // A request that fails may leave it half changed.
    const { known } = this;
    this.known = undefined;
    const catalogue = known?.revision === state.revision ? known.catalogue : await Session.readCatalogue(db);
    const session = new Session(db, this.database, this.options, state, catalogue);
    return { session, isBehind: Boolean(changed) || isBurialOver(session) };
  }

  private ended({ state, catalogue }: Session, outcomes: Outcome[]): Outcome[] {
    this.known = { revision: state.revision, catalogue };
    return outcomes;
  }

  private async runAll(session: Session, calls: Call[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const call of calls) {
      const work = workOf(call);
      const { expected = session.state.revision } = (call.params ?? {}) as { expected?: number };
      if (expected !== session.state.revision) return [{ result: null, error: CHANGED }];
      outcomes.push(work ? await run(session, work) : { result: session.state.revision, error: null });
    }
    return outcomes;
  }
}

const workOf = ({ action, params }: Call): Work | undefined =>
  action === READ_REVISION.action ? undefined : (params as Work);

/** A refusal is the call's result. It takes back that call alone, and the others go on. */
async function run(session: Session, work: Work): Promise<Outcome> {
  const { writes } = work;
  if (writes) await session.rows(sql`savepoint work`);
  const before = { ...session.state };
  try {
    const result = await work.run(session);
    if (writes) session.state.revision = newRevision();
    return { result, error: null };
  } catch (error) {
    if (!(error instanceof AnkimcpError)) throw error;
    if (writes) {
      await session.rows(sql`rollback to savepoint work`);
      Object.assign(session.state, before);
      Object.assign(session.catalogue, await Session.readCatalogue(session.db), { tags: undefined });
    }
    return { result: error, error: error.message };
  }
}

async function catchUpWithOthers(session: Session): Promise<void> {
  await absorbChanges(session);
  if (isBurialOver(session)) {
    const buried = await session.rows<Card>(
      sql`select * from ankimcp_cards where queue < ${QUEUE.suspended}`,
    );
    await saveCards(session, buried.map(woken));
    session.state.buried_on = null;
  }
  session.state.revision = newRevision();
}

const isBurialOver = ({ state, today }: Session): boolean =>
  state.buried_on !== null && state.buried_on !== today;

/** Not a count, which a database that is restored from a backup would go through again. */
export const newRevision = (): number => randomInt(2 ** 47);
