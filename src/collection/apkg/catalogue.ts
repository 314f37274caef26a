import { omit } from 'es-toolkit';
import type { Model } from '../actions/note-types';
import { configOf, deckSettingsIn, type Description, plainDeckKind, withoutField } from './newest-layout';
import type { Sqlite } from './sqlite';

export interface PackageDeck {
  id: number;
  name: string;
}

interface DeckSettings extends PackageDeck {
  preset: number;
  description: Description;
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
  deckSettings(): DeckSettings[];
  /** Adds a copy of some other deck, for `makeDecksPlain` to clear. */
  addDeck(name: string): void;
  /** Drops the decks' presets, limits and descriptions, which Anki would put on the user's decks of the same name. */
  makeDecksPlain(ids: number[], description?: Description): void;
  useDefaultPreset(ids: number[]): void;
  noteTypes(): PackageNoteType[];
  /** As schema 11 has it, less the ids of its fields and templates and the decks that those name. */
  definition(type: PackageNoteType): Model & Record<string, unknown>;
  /** One of the collection's settings. */
  setting(key: string): unknown;
  /** Gives a note type these fields, without ids, so that Anki matches them by name. The caller rewrites the notes. */
  replaceFields(id: number, names: string[]): void;
  /** Takes the ids from a note type's fields and templates, so that Anki matches them by name. */
  matchByName(id: number): void;
  /** Dates every note type to 1970, so that Anki keeps the user's own templates and styling. */
  backdateNoteTypes(): void;
  renumberNoteType(id: number, newId: number): void;
}

type Definition = Record<string, unknown> & { name: string };

/** Schema 11: JSON objects, keyed by id, in the one row of `col`. */
export class JsonCatalogue implements Catalogue {
  /** Parsed once, since the definition of each note type is asked for in turn. */
  private designs?: Record<string, Definition>;

  constructor(private readonly sqlite: Sqlite) {}

  decks(): PackageDeck[] {
    return Object.entries(this.read('decks')).map(([id, { name }]) => ({ id: Number(id), name }));
  }

  renameDecks(rename: (deck: PackageDeck) => string): void {
    this.editDecks((decks) => {
      for (const [id, deck] of Object.entries(decks)) deck.name = rename({ id: Number(id), name: deck.name });
    });
  }

  deckSettings(): DeckSettings[] {
    type Deck = { name: string; conf?: number | string; desc?: string; md?: boolean };
    return Object.entries<Deck>(this.read('decks')).map(
      ([id, { name, conf = 1, desc = '', md = false }]) => ({
        ...{ id: Number(id), name, preset: Number(conf) },
        description: { text: desc, isMarkdown: md },
      }),
    );
  }

  addDeck(name: string): void {
    const id = Math.max(1, ...this.decks().map((deck) => deck.id)) + 1;
    this.editDecks((decks) => (decks[id] = { ...Object.values(decks)[0], id, name }));
  }

  makeDecksPlain(ids: number[], description?: Description): void {
    this.setInDecks(ids, {
      ...{ dyn: 0, conf: 1, desc: description?.text ?? '', md: description?.isMarkdown ?? false },
      ...{ reviewLimit: null, newLimit: null, reviewLimitToday: null, newLimitToday: null },
      desiredRetention: null,
    });
  }

  useDefaultPreset(ids: number[]): void {
    this.setInDecks(ids, { conf: 1 });
  }

  matchByName(id: number): void {
    for (const parts of ['flds', 'tmpls']) {
      for (const at of (this.read('models')[id]?.[parts] as unknown[]).keys())
        this.sqlite.run('UPDATE col SET models = json_remove(models, ?)', `$."${id}".${parts}[${at}].id`);
    }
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

  definition({ id, name }: PackageNoteType): Model & Record<string, unknown> {
    const {
      type,
      css = '',
      flds = [],
      tmpls = [],
      ...rest
    } = ((this.designs ??= this.read('models'))[id] ?? {}) as Partial<Model>;
    return {
      ...{ ...omit(rest, ['originalId']), id, name, css, type: Number(type === 1) },
      flds: flds.map((field) => ({ ...field, id: undefined })),
      tmpls: tmpls.map((template) => omit(template, ['id', 'did'])),
    };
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
    this.designs = undefined;
    this.sqlite.run(
      `UPDATE col SET models = json_set(json_remove(models, ?1), ?2, json_set(models -> ?1, '$.id', json(?3)))`,
      `$."${id}"`,
      `$."${newId}"`,
      String(newId),
    );
  }

  private setInDecks(ids: number[], values: object): void {
    this.editDecks((decks) => {
      for (const id of ids) Object.assign(decks[id] ?? {}, values);
    });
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
/** Where the protobuf `config` of each table has its row's id. */
const ID_FIELDS = { fields: 9, templates: 8 };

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

  deckSettings(): DeckSettings[] {
    return this.decks().map((deck) => ({ ...deck, ...deckSettingsIn(this.kindOf(deck.id)) }));
  }

  addDeck(name: string): void {
    this.sqlite.run(
      `INSERT INTO decks (id, name, mtime_secs, usn, common, kind)
        SELECT max(id) + 1, ?, 0, 0, common, kind FROM decks`,
      name.replaceAll('::', LEVEL_SEPARATOR),
    );
  }

  makeDecksPlain(ids: number[], description?: Description): void {
    this.setKinds(ids, () => plainDeckKind(description));
  }

  useDefaultPreset(ids: number[]): void {
    this.setKinds(ids, (id) => Buffer.concat([this.kindOf(id), plainDeckKind()]));
  }

  matchByName(id: number): void {
    for (const [table, idField] of Object.entries(ID_FIELDS)) {
      type Row = { ord: number; config: Uint8Array };
      const rows = this.sqlite.all<Row>(`SELECT ord, config FROM ${table} WHERE ntid = ?`, id);
      this.sqlite.runEach(
        `UPDATE ${table} SET config = ? WHERE ntid = ? AND ord = ?`,
        rows.map(({ ord, config }) => [withoutField(config, idField), id, ord]),
      );
    }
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

  definition({ id, name }: PackageNoteType): Model & Record<string, unknown> {
    type Row = { name: string; config: Uint8Array };
    const [type] = this.sqlite.all<Row>('SELECT config FROM notetypes WHERE id = ?', id);
    const parts = (table: string): Row[] =>
      this.sqlite.all(`SELECT name, config FROM ${table} WHERE ntid = ? ORDER BY ord`, id);
    return {
      ...{ id, name, type: 0, css: '', ...configOf('noteType', type?.config) },
      flds: parts('fields').map(({ name, config }) => ({ name, ...configOf('field', config) })),
      tmpls: parts('templates').map(({ name, config }) => ({
        name,
        qfmt: '',
        afmt: '',
        ...configOf('template', config),
      })),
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

  private kindOf(id: number): Uint8Array {
    const [deck] = this.sqlite.all<{ kind: Uint8Array }>('SELECT kind FROM decks WHERE id = ?', id);
    return deck?.kind ?? new Uint8Array();
  }

  private setKinds(ids: number[], kindFor: (id: number) => Uint8Array): void {
    this.sqlite.runEach(
      'UPDATE decks SET kind = ? WHERE id = ?',
      ids.map((id) => [kindFor(id), id]),
    );
  }
}
