import { chunk, groupBy, memoize, range } from 'es-toolkit';
import { CompiledQuery, type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Settings } from '../../config/settings';
import { yieldIfBusy } from '../../event-loop';
import type { DeckRecord, OwnSettings, Preset } from '../actions/deck-settings';
import type { Model } from '../actions/note-types';
import type { ReviewRow } from '../apkg/rows';
import { dayOf, dayStart, HOUR_MS } from '../days';
import { Refusal } from '../refusal';
import type { Card, Note, Queries, State, StoreDatabase, Tables } from './tables';

export type StoredDeck = DeckRecord & { preset: number; own: OwnSettings };

/** Anki's definition of a note type, with whatever else its package gave. */
export type StoredType = Model & Record<string, unknown>;

export interface Catalogue {
  decks: Map<number, StoredDeck>;
  presets: Map<number, Partial<Preset> & { id: number }>;
  types: Map<number, StoredType>;
  /** Each tag by its `folded` name. Read when first needed. */
  tags?: Map<string, string>;
}

type Listed = Exclude<keyof Catalogue, 'tags'>;
type ItemOf<K extends Listed> = Catalogue[K] extends Map<number, infer Item> ? Item : never;

export type Options = Pick<Settings, 'storeRetention' | 'storeNewPerDay'>;

/** SQLite compiles a short statement once and keeps it. For Postgres, the round trips cost more. */
const VALUES_PER_STATEMENT = { sqlite: 600, postgres: 10_000 };

const KEYS: Partial<Record<keyof Tables, string>> = {
  cards: 'card_id',
  ankimcp_catalogue: 'kind, id',
  ankimcp_log: 'cid, id',
  ankimcp_tags: 'name',
  ankimcp_media: 'name',
};

/** The store during one request: its tables, what is kept of them in memory, and the time. */
export class Session {
  readonly now = new Date();
  /** The store's days begin at midnight. */
  readonly today = dayOf(this.now.getTime(), 0);

  constructor(
    readonly db: Queries,
    readonly database: StoreDatabase,
    readonly options: Options,
    readonly state: State,
    readonly catalogue: Catalogue,
  ) {}

  static async readCatalogue(db: Queries): Promise<Catalogue> {
    const catalogue = { decks: new Map(), presets: new Map(), types: new Map() };
    for (const { kind, id, value } of await db.selectFrom('ankimcp_catalogue').selectAll().execute())
      catalogue[kind as Listed].set(id, JSON.parse(value));
    return catalogue;
  }

  /** When the day begins that is so many days from today, in epoch milliseconds. */
  dayStart(days: number): number {
    return dayStart(days, this.now, 0).getTime();
  }

  /** FSRS's parameters. None means the defaults. */
  get weights(): number[] {
    return JSON.parse(this.state.weights) as number[];
  }

  async rows<T>(query: RawBuilder<unknown>): Promise<T[]> {
    return (await query.execute(this.db)).rows as T[];
  }

  /** The column `id` of each row. */
  async ids(query: RawBuilder<unknown>): Promise<number[]> {
    return (await this.rows<{ id: number }>(query)).map(({ id }) => id);
  }

  /** A condition that takes any number of values. */
  among(column: string, values: readonly (number | string)[]): RawBuilder<SqlBool> {
    return this.database.kind === 'sqlite'
      ? sql`${sql.raw(column)} in (select value from json_each(${JSON.stringify(values)}))`
      : sql`${sql.raw(column)} = any(${values})`;
  }

  /** By id. */
  async cards(ids: number[], by: 'id' | 'nid' = 'id'): Promise<Map<number, Card>> {
    return byId(
      await this.rows<Card>(sql`select * from ankimcp_cards where ${this.among(by, ids)} order by id`),
    );
  }

  async notes(ids: number[]): Promise<Map<number, Note>> {
    return byId(
      await this.rows<Note>(sql`select * from ankimcp_notes where ${this.among('id', ids)} order by id`),
    );
  }

  /** Each card's rows, oldest first. */
  async logs(cards: number[]): Promise<Record<number, ReviewRow[]>> {
    const query = sql`select * from ankimcp_log where ${this.among('cid', cards)} order by cid, id`;
    return groupBy(await this.rows<ReviewRow>(query), ({ cid }) => cid);
  }

  /** Inserts the rows, or replaces those with their keys. */
  async put<T extends keyof Tables>(table: T, rows: Tables[T][]): Promise<void> {
    const columns = Object.keys(rows[0] ?? {});
    const names = columns.map((column) => `"${column}"`);
    const replace = names.map((name) => `${name} = excluded.${name}`).join();
    await this.withValues(
      rows.map((row) => columns.map((column) => row[column as keyof Tables[T]])),
      (values) =>
        `insert into ${table} (${names.join()}) values ${values} on conflict (${KEYS[table] ?? 'id'}) do update set ${replace}`,
    );
  }

  /** Runs a statement around a list of values. Building that with kysely would take longer than running it. */
  async withValues(rows: unknown[][], statement: (values: string) => string): Promise<void> {
    const { kind } = this.database;
    const width = rows[0]?.length ?? 1;
    const textFor = memoize((length: number) => {
      const marks = range(length * width).map((n) => (kind === 'sqlite' ? '?' : `$${n + 1}`));
      return statement(
        chunk(marks, width)
          .map((row) => `(${row.join()})`)
          .join(),
      );
    });
    for (const some of chunk(rows, Math.floor(VALUES_PER_STATEMENT[kind] / width))) {
      await this.db.executeQuery(CompiledQuery.raw(textFor(some.length), ([] as unknown[]).concat(...some)));
      await yieldIfBusy();
    }
  }

  async remove(table: keyof Tables, column: string, values: (number | string)[]): Promise<void> {
    if (values.length > 0)
      await this.rows(sql`delete from ${sql.raw(table)} where ${this.among(column, values)}`);
  }

  async list<K extends Listed>(kind: K, item: ItemOf<K> & { id: number }): Promise<void> {
    (this.catalogue[kind] as Map<number, unknown>).set(item.id, item);
    await this.put('ankimcp_catalogue', [{ kind, id: item.id, value: JSON.stringify(item) }]);
  }

  async unlist(kind: Listed, id: number): Promise<void> {
    this.catalogue[kind].delete(id);
    await this.rows(sql`delete from ankimcp_catalogue where kind = ${kind} and id = ${id}`);
  }

  /** For a note, deck, preset or note type. As in Anki, it is the time of its making, or soon after. */
  newId(): number {
    return (this.state.last_id = Math.max(this.state.last_id + 1, this.now.getTime()));
  }

  /** Keeps `newId` from running into an id that came from elsewhere. */
  noteId(id: number): void {
    if (id < this.now.getTime() + HOUR_MS) this.state.last_id = Math.max(this.state.last_id, id);
  }
}

const byId = <T extends { id: number }>(rows: T[]): Map<number, T> =>
  new Map(rows.map((row) => [row.id, row]));

/** In Anki's words, so that features can tell its kind. */
export const refusal = (text: string): Refusal => new Refusal(text, 'The built-in store');

/** The store, to those that it loads. */
export interface Reader {
  read<T>(run: (session: Session) => T | Promise<T>): Promise<T>;
  write<T>(run: (session: Session) => T | Promise<T>): Promise<T>;
}
