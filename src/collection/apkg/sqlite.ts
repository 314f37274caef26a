import type { Database, SqlValue } from 'sql.js';

export type Row = Record<string, SqlValue>;

/** A package's database, in memory. It is WebAssembly, so it works where no SQLite driver is installed. */
export class Sqlite {
  private constructor(private readonly database: Database) {}

  static async open(bytes?: Uint8Array): Promise<Sqlite> {
    const { default: start } = await import('sql.js/dist/sql-wasm-inline.js');
    const { Database } = await start();
    return new Sqlite(new Database(bytes));
  }

  all<T = Row>(sql: string, ...values: SqlValue[]): T[] {
    const statement = this.database.prepare(sql, values);
    try {
      const rows: T[] = [];
      while (statement.step()) rows.push(statement.getAsObject() as T);
      return rows;
    } finally {
      statement.free();
    }
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.database.run(sql, values.length > 0 ? values : undefined);
  }

  /** Runs one statement for each list of values, in one transaction. */
  runEach(sql: string, lists: SqlValue[][]): void {
    const statement = this.database.prepare(sql);
    try {
      this.run('BEGIN');
      for (const values of lists) statement.run(values);
      this.run('COMMIT');
    } finally {
      statement.free();
    }
  }

  /** A row whose id is already in the table is left out. */
  insert(table: string, rows: object[]): void {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]);
    this.runEach(
      `INSERT OR IGNORE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
      rows.map((row) => columns.map((column) => (row as Row)[column] ?? null)),
    );
  }

  /** Anki sorts names with a collation of its own, without which SQLite cannot use those tables. */
  replaceAnkiCollation(): void {
    this.run(`
      PRAGMA writable_schema = ON;
      UPDATE sqlite_master SET sql = replace(sql, 'COLLATE unicase', 'COLLATE nocase');
      PRAGMA writable_schema = RESET;
      REINDEX nocase;`);
  }

  toBytes(): Uint8Array {
    // Deleted rows stay readable in the file's free pages until it is rebuilt.
    this.run('PRAGMA journal_mode = DELETE; VACUUM');
    return this.database.export();
  }

  close(): void {
    this.database.close();
  }
}
