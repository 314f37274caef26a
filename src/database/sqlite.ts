import { mkdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import {
  CompiledQuery,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type SqliteDatabase,
  type SqliteStatement,
} from 'kysely';
import { UnavailableError } from '../errors';

type OpenFile = (file: string) => SqliteDatabase;

// SQLite's own waiting blocks the whole process, so it is brief and `Database` does the rest.
const SETUP = ['pragma busy_timeout = 20', 'pragma synchronous = full', 'pragma foreign_keys = on'];

/** A longer statement lists its rows or ids, and will not come again. */
const KEPT = { statements: 200, characters: 2000 };

export function sqliteDialect(file: string): Dialect {
  return new WriteFirstDialect(async () => {
    const open = sqliteDriver();
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    return keepingStatements(configured(open(file)));
  });
}

/** Node's own SQLite where there is one, else the optional native module. Throws when there is neither. */
export function sqliteDriver(): OpenFile {
  const builtIn = builtInSqlite();
  if (builtIn !== undefined) return (file) => adapted(new builtIn.DatabaseSync(file));
  try {
    const Native = createRequire(__filename)('better-sqlite3') as new (file: string) => SqliteDatabase;
    // The package installs even when its build is blocked, and only opening something shows that.
    new Native(':memory:').close();
    return (file) => new Native(file);
  } catch (cause) {
    throw new UnavailableError(
      `Node ${process.versions.node} has no SQLite, and the better-sqlite3 package is missing or was not built for it. ` +
        'Use Node 22.13 or later, or run `npm rebuild better-sqlite3` where ankimcp is installed, or use Postgres.',
      { cause },
    );
  }
}

/** Loading it makes Node 22 print that SQLite is experimental, which would alarm users about their cards. */
function builtInSqlite(): typeof import('node:sqlite') | undefined {
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return process.getBuiltinModule('node:sqlite');
  } finally {
    process.emitWarning = emitWarning;
  }
}

function configured(database: SqliteDatabase): SqliteDatabase {
  try {
    for (const pragma of SETUP) {
      const statement = database.prepare(pragma);
      if (statement.reader) statement.all([]);
      else statement.run([]);
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Compiling a statement, with the triggers that it fires, can take longer than running it. */
function keepingStatements(database: SqliteDatabase): SqliteDatabase {
  const kept = new Map<string, SqliteStatement>();
  const prepare = database.prepare.bind(database);
  database.prepare = (sql) => {
    const statement = kept.get(sql) ?? prepare(sql);
    if (kept.size >= KEPT.statements) kept.clear();
    if (sql.length <= KEPT.characters) kept.set(sql, statement);
    return statement;
  };
  return database;
}

/** Gives `node:sqlite` the shape of better-sqlite3, which kysely expects. */
function adapted(database: DatabaseSync): SqliteDatabase {
  return {
    close: () => database.close(),
    get inTransaction(): boolean {
      return database.isTransaction;
    },
    prepare: (sql) => {
      const statement = database.prepare(sql);
      return {
        // Before Node 22.16 a statement cannot say whether it has columns.
        reader: /^\s*(select|with|pragma|explain)\b|\breturning\b/i.test(sql),
        all: (values) => statement.all(...(values as SQLInputValue[])),
        run: (values) => statement.run(...(values as SQLInputValue[])),
        iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
      };
    },
  };
}

/** Takes the write lock as a transaction begins, so that nothing it reads can change under it. */
class WriteFirstDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

class WriteFirstDialect extends SqliteDialect {
  constructor(private readonly database: () => Promise<SqliteDatabase>) {
    super({ database });
  }

  override createDriver(): Driver {
    return new WriteFirstDriver({ database: this.database });
  }
}
