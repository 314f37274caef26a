import type { CardDesign } from '../../content/template';
import type { Model } from '../actions/note-types';
import { noteTypeLook, plainDeckKind, templateSides } from './newest-layout';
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
  /** Rounded, and only from schema 11. */
  templateIds?: (number | null | undefined)[];
}

/** A package's decks and note types, which the two database schemas keep differently. */
export interface Catalogue {
  decks(): PackageDeck[];
  renameDecks(rename: (deck: PackageDeck) => string): void;
  /**
   * Drops the decks' options, which Anki would put on the user's decks of the same name. Descriptions stay:
   * before 26.09, Anki copies a blank one over the user's too.
   */
  makeDecksPlain(ids: number[]): void;
  noteTypes(): PackageNoteType[];
  design(type: PackageNoteType): CardDesign;
  /** One of the collection's settings. */
  setting(key: string): unknown;
  /** Gives a note type these fields, without ids, so that Anki matches them by name. The caller rewrites the notes. */
  replaceFields(id: number, names: string[]): void;
  /** Dates every note type to 1970, so that Anki keeps the user's own templates and styling. */
  backdateNoteTypes(): void;
  renumberNoteType(id: number, newId: number): void;
}

type Definition = Record<string, unknown> & { name: string };

/** Schema 11: JSON objects, keyed by id, in the one row of `col`. */
export class JsonCatalogue implements Catalogue {
  constructor(private readonly sqlite: Sqlite) {}

  decks(): PackageDeck[] {
    return Object.entries(this.read('decks')).map(([id, { name }]) => ({ id: Number(id), name }));
  }

  renameDecks(rename: (deck: PackageDeck) => string): void {
    this.editDecks((decks) => {
      for (const [id, deck] of Object.entries(decks)) deck.name = rename({ id: Number(id), name: deck.name });
    });
  }

  makeDecksPlain(ids: number[]): void {
    const plain = { conf: 1, reviewLimit: null, newLimit: null, desiredRetention: null };
    this.editDecks((decks) => {
      for (const id of ids) Object.assign(decks[id] ?? {}, plain);
    });
  }

  replaceFields(id: number, names: string[]): void {
    const [first] = this.read('models')[id]?.flds as Definition[];
    const fields = names.map((name, ord) => ({ ...first, name, ord, id: undefined }));
    this.sqlite.run(
      'UPDATE col SET models = json_set(models, ?, json(?))',
      `$."${id}".flds`,
      JSON.stringify(fields),
    );
  }

  noteTypes(): PackageNoteType[] {
    const names = (parts: unknown): string[] => (parts as Definition[]).map((part) => part.name);
    return Object.entries(this.read('models')).map(([id, { name, flds, tmpls }]) => ({
      id: Number(id),
      name,
      fields: names(flds),
      templates: names(tmpls),
      templateIds: (tmpls as { id?: number | null }[]).map((template) => template.id),
    }));
  }

  design({ id, name }: PackageNoteType): CardDesign {
    const { type, css = '', tmpls = [] } = (this.read('models')[id] ?? {}) as Partial<Model>;
    const templates = tmpls.map(({ name, qfmt, afmt }) => ({ name, front: qfmt, back: afmt }));
    return { name, isCloze: type === 1, css, templates };
  }

  setting(key: string): unknown {
    return this.read('conf')[key];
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
  private editDecks(change: (definitions: Record<string, Definition>) => void): void {
    const definitions = this.read('decks');
    change(definitions);
    this.sqlite.run('UPDATE col SET decks = ?', JSON.stringify(definitions));
  }

  private read(column: 'decks' | 'models' | 'conf'): Record<string, Definition> {
    const [row] = this.sqlite.all<{ json: string }>(`SELECT CAST(${column} AS text) AS json FROM col`);
    return JSON.parse(row?.json ?? '{}') as Record<string, Definition>;
  }
}

const LEVEL_SEPARATOR = '\x1f';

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
    this.sqlite.run(`UPDATE decks SET name = char(1) || id`);
    this.sqlite.runEach('UPDATE decks SET name = ? WHERE id = ?', names);
  }

  makeDecksPlain(ids: number[]): void {
    const decks = this.sqlite.all<{ id: number; kind: Uint8Array }>('SELECT id, kind FROM decks');
    this.sqlite.runEach(
      'UPDATE decks SET kind = ? WHERE id = ?',
      decks
        .filter(({ id }) => ids.includes(id))
        .map(({ id, kind }) => [plainDeckKind(Buffer.from(kind)), id]),
    );
  }

  replaceFields(id: number, names: string[]): void {
    this.sqlite.run('DELETE FROM fields WHERE ntid = ?', id);
    this.sqlite.runEach(
      `INSERT INTO fields (ntid, ord, name, config) VALUES (?, ?, ?, x'')`,
      names.map((name, ord) => [id, ord, name]),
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

  design({ id, name }: PackageNoteType): CardDesign {
    type Row = { name: string; config: Uint8Array };
    const [type] = this.sqlite.all<Row>('SELECT config FROM notetypes WHERE id = ?', id);
    const templates = this.sqlite.all<Row>(
      'SELECT name, config FROM templates WHERE ntid = ? ORDER BY ord',
      id,
    );
    return {
      ...{ name, ...noteTypeLook(type?.config ?? new Uint8Array()) },
      templates: templates.map(({ name, config }) => ({ name, ...templateSides(config) })),
    };
  }

  setting(key: string): unknown {
    const [row] = this.sqlite.all<{ json: string }>(
      'SELECT CAST(val AS text) AS json FROM config WHERE key = ?',
      key,
    );
    return row && JSON.parse(row.json);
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
