import type { Sqlite } from './sqlite';

export interface PackageDeck {
  id: number;
  name: string;
}

export interface PackageNoteType {
  id: number;
  name: string;
  fields: string[];
  templates: string[];
}

/** A package's decks and note types, which the two database schemas keep differently. */
export interface Catalogue {
  decks(): PackageDeck[];
  renameDecks(rename: (deck: PackageDeck) => string): void;
  /** Drops the decks' options and descriptions, which Anki would put on the user's decks of the same name. */
  makeDecksPlain(ids: number[]): void;
  noteTypes(): PackageNoteType[];
  /** Dates every note type to 1970, so that Anki keeps the user's own templates and styling. */
  backdateNoteTypes(): void;
  renumberNoteType(id: number, newId: number): void;
}

type Definition = Record<string, unknown> & { name: string };
type JsonColumn = 'decks' | 'models' | 'dconf';

/** Schema 11: JSON objects, keyed by id, in the one row of `col`. */
export class JsonCatalogue implements Catalogue {
  constructor(private readonly sqlite: Sqlite) {}

  decks(): PackageDeck[] {
    return Object.entries(this.read('decks')).map(([id, { name }]) => ({ id: Number(id), name }));
  }

  renameDecks(rename: (deck: PackageDeck) => string): void {
    this.edit('decks', (decks) => {
      for (const [id, deck] of Object.entries(decks)) deck.name = rename({ id: Number(id), name: deck.name });
    });
  }

  makeDecksPlain(ids: number[]): void {
    const plain = { desc: '', conf: 1, reviewLimit: null, newLimit: null, desiredRetention: null };
    this.edit('decks', (decks) => {
      for (const id of ids) Object.assign(decks[id] ?? {}, plain);
    });
  }

  noteTypes(): PackageNoteType[] {
    const names = (parts: unknown): string[] => (parts as Definition[]).map((part) => part.name);
    return Object.entries(this.read('models')).map(([id, { name, flds, tmpls }]) => ({
      id: Number(id),
      name,
      fields: names(flds),
      templates: names(tmpls),
    }));
  }

  backdateNoteTypes(): void {
    for (const { id } of this.noteTypes()) {
      this.sqlite.run('UPDATE col SET models = json_set(models, ?, 0)', `$."${id}".mod`);
    }
  }

  renumberNoteType(id: number, newId: number): void {
    this.sqlite.run(
      `UPDATE col SET models = json_set(json_remove(models, ?1), ?2, json_set(models -> ?1, '$.id', json(?3)))`,
      `$."${id}"`,
      `$."${newId}"`,
      String(newId),
    );
  }

  // Note types are edited in SQL instead: their fields have 64-bit ids, which JavaScript would round.
  private edit(column: 'decks', change: (definitions: Record<string, Definition>) => void): void {
    const definitions = this.read(column);
    change(definitions);
    this.sqlite.run(`UPDATE col SET ${column} = ?`, JSON.stringify(definitions));
  }

  private read(column: JsonColumn): Record<string, Definition> {
    const [row] = this.sqlite.all<{ json: string }>(`SELECT CAST(${column} AS text) AS json FROM col`);
    return JSON.parse(row?.json ?? '{}') as Record<string, Definition>;
  }
}

const LEVEL_SEPARATOR = '\x1f';
// The protobuf for a normal deck with the default preset and nothing else.
const PLAIN_DECK = Uint8Array.of(0x0a, 0x02, 0x08, 0x01);

/** Schema 18: a table each. */
export class TableCatalogue implements Catalogue {
  constructor(private readonly sqlite: Sqlite) {
    sqlite.replaceAnkiCollation();
  }

  decks(): PackageDeck[] {
    const decks = this.sqlite.all<PackageDeck>('SELECT id, name FROM decks');
    return decks.map(({ id, name }) => ({ id, name: name.replaceAll(LEVEL_SEPARATOR, '::') }));
  }

  renameDecks(rename: (deck: PackageDeck) => string): void {
    const names = this.decks().map((deck) => [rename(deck).replaceAll('::', LEVEL_SEPARATOR), deck.id]);
    // Names are unique, and a new one may be another deck's old one.
    this.sqlite.run(`UPDATE decks SET name = char(0) || id`);
    this.sqlite.runEach('UPDATE decks SET name = ? WHERE id = ?', names);
  }

  makeDecksPlain(ids: number[]): void {
    this.sqlite.runEach(
      `UPDATE decks SET kind = ? WHERE id = ? AND substr(kind, 1, 1) = x'0a'`,
      ids.map((id) => [PLAIN_DECK, id]),
    );
  }

  noteTypes(): PackageNoteType[] {
    const names = (table: string, id: number): string[] =>
      this.sqlite
        .all<{ name: string }>(`SELECT name FROM ${table} WHERE ntid = ? ORDER BY ord`, id)
        .map((part) => part.name);
    return this.sqlite
      .all<{ id: number; name: string }>('SELECT id, name FROM notetypes')
      .map(({ id, name }) => ({ id, name, fields: names('fields', id), templates: names('templates', id) }));
  }

  backdateNoteTypes(): void {
    this.sqlite.run('UPDATE notetypes SET mtime_secs = 0');
  }

  renumberNoteType(id: number, newId: number): void {
    this.sqlite.run('UPDATE notetypes SET id = ? WHERE id = ?', newId, id);
    this.sqlite.run('UPDATE fields SET ntid = ? WHERE ntid = ?', newId, id);
    this.sqlite.run('UPDATE templates SET ntid = ? WHERE ntid = ?', newId, id);
  }
}
