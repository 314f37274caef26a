import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type TestAnki, venvPython } from './anki';
import { fixturePath, tempFolder } from './folders';

/** By thing, such as `card 123`. */
export type Things = Record<string, any>;

export interface FixtureChange {
  changeId: string;
  /** As the release listed it. */
  summary: string;
  /** Each thing that the change altered, as it was before. Null if it did not exist. */
  was: Things;
}

/** Unpacks a journal of test/fixtures. The README beside it says what it holds. */
export function unpackFixture(format: 1 | 2, link: 'connect' | 'engine') {
  const home = tempFolder();
  const archive = fixturePath(`journal-${format}`, `${link}.tar.xz`);
  execFileSync(venvPython, ['-W', 'ignore', '-m', 'tarfile', '--extract', archive, home]);
  const { places, changes, strays } = JSON.parse(readFileSync(join(home, 'expected.json'), 'utf8'));
  const store = join(home, 'srs.db');
  return {
    home,
    store,
    collection: join(home, 'collection.anki2'),
    changes: changes as Record<string, FixtureChange>,
    /** The cards that a crash left in a temporary deck, as they should be. */
    strays: strays as Things,

    /** Makes the journal name this collection and this store in place of those that it was written for. */
    moveTo(mediaFolder: string) {
      const journal = join(home, 'journal');
      const names = readdirSync(journal, { recursive: true, encoding: 'utf8' });
      for (const name of names.filter((each) => /\.jsonl?$/.test(each))) {
        const text = readFileSync(join(journal, name), 'utf8')
          .replaceAll(JSON.stringify(places.anki), () => JSON.stringify(mediaFolder))
          .replaceAll(JSON.stringify(places.store), () => JSON.stringify(store));
        writeFileSync(join(journal, name), text);
      }
    },
  };
}

/**
 * What Anki's tables and the store's hold, with a borrowed card as it would be at home.
 * The fixtures' `expected.json` is in this shape, so it cannot change.
 */
export const thingsIn = (anki: TestAnki, store: string): Promise<Things> =>
  anki.python(`
import contextlib, hashlib, json, pathlib, sqlite3
result = {}
for id, guid, mid, tags, flds in col.db.all("select id, guid, mid, tags, flds from notes"):
    result[f"note {id}"] = {"guid": guid, "type": mid, "tags": sorted(tags.split()), "fields": flds.split("\\x1f")}
columns = "nid ord type queue ivl factor reps lapses left flags".split()
for id, did, odid, due, odue, data, *values in col.db.all(f"select id, did, odid, due, odue, data, {','.join(columns)} from cards"):
    data = json.loads(data or "{}")
    result[f"card {id}"] = {
        **dict(zip(columns, values)),
        "deck": col.decks.name(odid or did),
        "due": odue or due,
        "memory": [data.get("s"), data.get("d")],
        "answers": col.db.all("select id, ease from revlog where cid = ? and ease > 0 order by id", id),
    }
for deck in col.decks.all():
    result[f"deck {deck['name']}"] = True
for each in col.models.all():
    result[f"note type {each['name']}"] = [each["css"], [f["name"] for f in each["flds"]], [[t["qfmt"], t["afmt"]] for t in each["tmpls"]]]
for preset in col.decks.all_config():
    result[f"preset {preset['name']}"] = preset.get("fsrsParams6", [])
for file in pathlib.Path(col.media.dir()).iterdir():
    result[f"file {file.name}"] = hashlib.sha1(file.read_bytes()).hexdigest()
with contextlib.closing(sqlite3.connect(${JSON.stringify(store)})) as db:
    is_upgraded = db.execute("select version from ankimcp_formats").fetchone()[0] >= 3
    log = "select ease from ankimcp_log where cid = ? order by id" if is_upgraded else "select rating from ankimcp_reviews where card_id = ? order by ordinal"
    for id, *values in db.execute("select card_id, front, back, deck, fsrs, due, reps, suspended from cards"):
        reviews = db.execute(log, [id])
        result[f"store card {id}"] = [*values, list(reviews)]`);
