import { randomBytes } from 'node:crypto';
import { pick } from 'es-toolkit';
import type { Model } from '../actions/note-types';
import { DEFAULT_ROLLOVER } from '../days';
import { AnkiPackage } from './anki-package';
import type { PackageDeck } from './catalogue';
import { type CardRow, FIELD_SEPARATOR, type NoteRow, type ReviewRow } from './rows';
import { Sqlite } from './sqlite';

export interface PackagedNote {
  fields: string[];
  tags: string[];
  /** Its cards, by template or gap. Anki makes none itself on import. */
  ordinals: number[];
}

export interface PackageContents {
  /** When day 0 began, for the cards that are due by day. */
  start: Date;
  noteTypes: Model[];
  decks: (PackageDeck & { desc?: string; md?: boolean })[];
  notes: (NoteRow & { sfld?: string })[];
  /** What a card leaves out is as for a new one. */
  cards: (Pick<CardRow, 'id' | 'nid' | 'did' | 'ord' | 'due'> & Partial<CardRow>)[];
  reviews: ReviewRow[];
}

const DECK_ID = 2;
// It must be there, and is never imported: every collection has a preset with this id.
const DEFAULT_PRESET = {
  id: 1,
  name: 'Default',
  mod: 0,
  usn: 0,
  maxTaken: 60,
  autoplay: true,
  timer: 0,
  new: {},
  rev: {},
  lapse: {},
};

// JavaScript hands SQLite its large numbers as floats, which only an integer column turns back.
const integers = (names: string): string => names.replace(/\w+/g, '$& integer');

const SCHEMA_11 = `
  CREATE TABLE col (id integer PRIMARY KEY, ${integers('crt, mod, scm, ver, dty, usn, ls')},
    conf, models, decks, dconf, tags);
  CREATE TABLE notes (id integer PRIMARY KEY, guid, ${integers('mid, mod, usn')}, tags, flds, sfld, csum, flags, data);
  CREATE TABLE cards (id integer PRIMARY KEY, ${integers('nid, did, ord, mod, usn, type, queue, due')},
    ivl, factor, reps, lapses, left, odue, odid, flags, data);
  CREATE TABLE revlog (id integer PRIMARY KEY, ${integers('cid, usn, ease, ivl, lastIvl, factor, time, type')});
  CREATE TABLE graves (usn, oid, type);`;

const NEW_CARD = {
  ...{ type: 0, queue: 0, ivl: 0, factor: 0, reps: 0, lapses: 0, left: 0 },
  ...{ odue: 0, odid: 0, flags: 0, data: '{}' },
};

/** New notes of a type that the collection already has. Importing it leaves that type as it is. */
export function newPackage(
  noteType: Model,
  deck: string,
  notes: PackagedNote[],
  firstId: number,
): Promise<AnkiPackage> {
  const start = new Date();
  const mod = Math.floor(start.getTime() / 1000);
  return buildPackage({
    ...{ start, noteTypes: [bare(noteType)], decks: [{ id: DECK_ID, name: deck }], reviews: [] },
    notes: notes.map(({ fields, tags }, index) => ({
      ...{ id: firstId + index, guid: randomBytes(9).toString('base64'), mid: noteType.id, mod },
      ...{ tags: tags.join(' '), flds: fields.join(FIELD_SEPARATOR) },
    })),
    cards: notes
      .flatMap(({ ordinals }, index) =>
        ordinals.map((ord) => ({ nid: firstId + index, ord, due: index + 1 })),
      )
      .map((card, index) => ({ ...card, id: firstId + index, did: DECK_ID })),
  });
}

export async function buildPackage(contents: PackageContents): Promise<AnkiPackage> {
  const { start, noteTypes, decks, notes, cards, reviews } = contents;
  const now = Date.now();
  const mod = Math.floor(now / 1000);
  const byId = <T extends { id: number }>(items: T[], toJson: (item: T) => object): string =>
    JSON.stringify(Object.fromEntries(items.map((item) => [item.id, toJson(item)])));

  const sqlite = await Sqlite.open();
  sqlite.run(SCHEMA_11);
  sqlite.insert('col', [
    {
      ...{ id: 1, crt: Math.floor(start.getTime() / 1000), mod: now, scm: now },
      ...{ ver: 11, dty: 0, usn: 0, ls: 0, tags: '{}' },
      conf: JSON.stringify({
        schedVer: 2,
        rollover: DEFAULT_ROLLOVER,
        creationOffset: start.getTimezoneOffset(),
      }),
      dconf: JSON.stringify({ [DEFAULT_PRESET.id]: DEFAULT_PRESET }),
      models: byId(noteTypes, noteTypeJson),
      decks: byId(decks, deckJson),
    },
  ]);
  sqlite.insert(
    'notes',
    notes.map((note) => ({ sfld: '', ...note, usn: 0, csum: 0, flags: 0, data: '' })),
  );
  sqlite.insert(
    'cards',
    cards.map((card) => ({ ...NEW_CARD, ...card, mod, usn: 0 })),
  );
  sqlite.insert(
    'revlog',
    reviews.map((review) => ({ ...review, usn: 0 })),
  );
  return new AnkiPackage(sqlite, 2);
}

/** Without the ids of its fields and templates, which JavaScript has rounded. */
function bare({ id, name, type, css, flds, tmpls }: Model): Model {
  const parts = {
    flds: flds.map((field) => pick(field, ['name'])),
    tmpls: tmpls.map((each) => pick(each, ['name', 'qfmt', 'afmt'])),
  };
  return { id, name, type, css, ...parts };
}

function noteTypeJson(type: Model): object {
  return {
    ...{ sortf: 0, ...type, mod: 0, usn: 0, did: null },
    flds: type.flds.map((field, ord) => ({
      sticky: false,
      rtl: false,
      font: 'Arial',
      size: 20,
      ...field,
      ord,
    })),
    tmpls: type.tmpls.map((template, ord) => ({ ...template, ord })),
  };
}

function deckJson(deck: PackageDeck): object {
  const today = { newToday: [0, 0], revToday: [0, 0], lrnToday: [0, 0], timeToday: [0, 0] };
  return { mod: 0, usn: 0, dyn: 0, conf: 1, desc: '', collapsed: false, ...today, ...deck };
}
