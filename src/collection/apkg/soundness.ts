// A package's database is a stranger's. These checks throw a plain `Error` whose message says what is damaged.
import { z } from 'zod';
import { InputError } from '../../errors';
import { refuseHeapedMarks } from '../../watchdog';
import { fromModel } from '../note-type';
import type { Catalogue } from './catalogue';
import type { Sqlite } from './sqlite';

const MAX_ROWS = { notes: 1_000_000, cards: 2_000_000, revlog: 10_000_000 };
const MAX_NOTE_TYPES = 2000;
const MAX_DECKS = 50_000;
const LONG_NOTE_BYTES = 10_000;
const NUMBERS = {
  notes: 'id mid mod',
  cards: 'id nid did ord type queue due ivl factor reps lapses left odue odid flags',
  revlog: 'id cid ease ivl lastIvl factor time type',
};
/** A computed column, a constraint or an index with a function in it. Anki writes none. */
const HAS_EXPRESSION = /^create\s+virtual\b|\b(check|as)\b|^create\s+(unique\s+)?index\b[^(]*\([^(]*\(/i;

const name = z.string().max(10_000);
const deck = z.object({ name: name.refine((text) => text.split('::').length <= 100) });
const noteType = z.object({
  name,
  fields: z.array(name).max(1000),
  css: z.string(),
  templates: z.array(z.object({ name, front: z.string(), back: z.string() })).max(1000),
});

/** SQLite runs what a schema holds, and nothing could stop a view or a trigger that never ends. */
export function disarm(sqlite: Sqlite): void {
  const entries = sqlite.all<{ type: string; name: string; sql: string }>(
    'SELECT lower(type) AS type, name, sql FROM sqlite_master WHERE sql IS NOT NULL',
  );
  for (const { type, name, sql } of entries) {
    if (type === 'trigger' || type === 'view')
      sqlite.run(`DROP ${type} IF EXISTS "${name.replaceAll('"', '""')}"`);
    else if (HAS_EXPRESSION.test(sql.replace(/--.*/g, '')))
      throw new Error('its database computes values of its own');
  }
}

/** That the rows and the catalogue have the shapes and sizes that their readers count on. */
export function checkContents(sqlite: Sqlite, catalogue: Catalogue): void {
  for (const table of ['notes', 'cards', 'revlog'] as const) {
    const faults = NUMBERS[table].split(' ').map((column) => `typeof(${column}) IN ('null', 'blob')`);
    if (table === 'notes') faults.push(`typeof(flds) != 'text'`, `typeof(tags) != 'text'`);
    const [{ rows = 0, faulty = 0 } = {}] = sqlite.all<{ rows: number; faulty: number }>(
      `SELECT count(*) AS rows, total(${faults.join(' OR ')}) AS faulty FROM ${table}`,
    );
    refuseOver(MAX_ROWS[table], rows, table === 'revlog' ? 'reviews' : table);
    if (faulty > 0) throw new Error(`its table "${table}" has values of the wrong type`);
  }

  const long = `SELECT flds || tags AS text FROM notes WHERE octet_length(flds) + octet_length(tags) > ${LONG_NOTE_BYTES}`;
  for (const { text } of sqlite.all<{ text: string }>(long)) refuseHeapedMarks(text);

  const [decks, types] = [catalogue.deckSettings(), catalogue.noteTypes()];
  refuseOver(MAX_DECKS, decks.length, 'decks');
  refuseOver(MAX_NOTE_TYPES, types.length, 'note types');
  if (!z.array(deck).safeParse(decks).success) throw new Error('one of its decks has no proper name');
  if (!types.every((type) => noteType.safeParse(fromModel(catalogue.definition(type))).success))
    throw new Error('one of its note types is malformed');
  catalogue.setting('creationOffset');
}

function refuseOver(limit: number, found: number, what: string): void {
  if (found > limit)
    throw new InputError(
      `The package has ${found} ${what}, and the limit is ${limit}. Export it deck by deck.`,
    );
}
