import { randomBytes } from 'node:crypto';
import type { Model } from '../actions/note-types';
import { AnkiPackage } from './anki-package';
import { FIELD_SEPARATOR } from './rows';
import { Sqlite } from './sqlite';

export interface PackagedNote {
  fields: string[];
  tags: string[];
  /** Its cards, by template or gap. Anki makes none itself on import. */
  ordinals: number[];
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
  CREATE TABLE revlog (id integer PRIMARY KEY, cid, usn, ease, ivl, lastIvl, factor, time, type);
  CREATE TABLE graves (usn, oid, type);`;

/** New notes of a type that the collection already has. Importing it leaves that type as it is. */
export async function newPackage(
  noteType: Model,
  deck: string,
  notes: PackagedNote[],
  firstId: number,
): Promise<AnkiPackage> {
  const now = Date.now();
  const seconds = Math.floor(now / 1000);
  const sqlite = await Sqlite.open();
  sqlite.run(SCHEMA_11);
  sqlite.insert('col', [
    {
      ...{ id: 1, crt: seconds, mod: now, scm: now, ver: 11, dty: 0, usn: 0, ls: 0, tags: '{}' },
      conf: JSON.stringify({ schedVer: 2 }),
      dconf: JSON.stringify({ [DEFAULT_PRESET.id]: DEFAULT_PRESET }),
      models: JSON.stringify({ [noteType.id]: noteTypeJson(noteType) }),
      decks: JSON.stringify({ [DECK_ID]: deckJson(deck) }),
    },
  ]);

  const noteRows = notes.map(({ fields, tags }, index) => ({
    ...{ id: firstId + index, guid: randomBytes(9).toString('base64'), mid: noteType.id, mod: seconds },
    ...{
      tags: tags.join(' '),
      flds: fields.join(FIELD_SEPARATOR),
      usn: 0,
      sfld: '',
      csum: 0,
      flags: 0,
      data: '',
    },
  }));
  const cards = notes.flatMap(({ ordinals }, index) =>
    ordinals.map((ord) => ({ nid: firstId + index, ord, due: index + 1 })),
  );
  const cardRows = cards.map((card, index) => ({
    ...{ ...card, id: firstId + index, did: DECK_ID, mod: seconds, usn: 0, type: 0, queue: 0 },
    ...{ ivl: 0, factor: 0, reps: 0, lapses: 0, left: 0, odue: 0, odid: 0, flags: 0, data: '{}' },
  }));
  sqlite.insert('notes', noteRows);
  sqlite.insert('cards', cardRows);
  return new AnkiPackage(sqlite, 2);
}

function noteTypeJson({ id, name, type, css, flds, tmpls }: Model): object {
  return {
    ...{ id, name, type, css, mod: 0, usn: 0, sortf: 0, did: null },
    flds: flds.map((field, ord) => ({
      name: field.name,
      ord,
      sticky: false,
      rtl: false,
      font: '',
      size: 20,
    })),
    tmpls: tmpls.map(({ name, qfmt, afmt }, ord) => ({ name, ord, qfmt, afmt })),
  };
}

function deckJson(name: string): object {
  const today = { newToday: [0, 0], revToday: [0, 0], lrnToday: [0, 0], timeToday: [0, 0] };
  return { id: DECK_ID, name, mod: 0, usn: 0, dyn: 0, conf: 1, desc: '', collapsed: false, ...today };
}
