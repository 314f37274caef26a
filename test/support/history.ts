import type { TestAnki } from './anki';
import { noisePng } from './files';

/** All that an undo must bring back, read from Anki's own tables. Only times of editing and sync marks are left out. */
export const collectionState = (anki: TestAnki) =>
  anki.python(`
import hashlib, json, pathlib
deck = lambda did: col.decks.name(did) if did else None
def rows(table, columns):
    return [dict(zip(columns.split(), row)) for row in col.db.all(f"select {','.join(columns.split())} from {table} order by id")]
result = {
    "notes": [{**note, "tags": sorted(note["tags"].split())} for note in rows("notes", "id guid mid tags flds")],
    "cards": [
        {**card, "did": deck(card["did"]), "odid": deck(card["odid"]), "data": json.loads(card["data"] or "{}")}
        for card in rows("cards", "id nid ord did odid type queue due odue ivl factor reps lapses left flags data")
    ],
    "answers": col.db.all("select id, cid, ease, ivl, factor from revlog where ease > 0 and cid in (select id from cards) order by id"),
    "decks": [[each["name"], *map(each.get, ("desc", "conf", "terms", "resched", "newLimit", "reviewLimit", "newLimitToday", "reviewLimitToday"))] for each in sorted(col.decks.all(), key=lambda each: each["name"])],
    "presets": [
        {key: value for key, value in each.items() if key not in ("mod", "usn")}
        for each in col.decks.all_config() if col.decks.decks_using_config(each)
    ],
    "noteTypes": [
        [each["name"], each["css"], [field["name"] for field in each["flds"]], [[t["name"], t["qfmt"], t["afmt"]] for t in each["tmpls"]]]
        for each in sorted(col.models.all(), key=lambda each: each["name"])
    ],
    "media": {file.name: hashlib.sha1(file.read_bytes()).hexdigest() for file in pathlib.Path(col.media.dir()).iterdir()},
}`);

export const turnOnFsrs = (anki: TestAnki) => anki.python('col.set_config("fsrs", True)');

/** Answers cards as Anki's reviewer would, whatever its queue holds. `ease` is 1 to 4. */
export const study = (anki: TestAnki, cards: number[], ease = 4) =>
  anki.python(`
    if hasattr(col._backend, "grade_now"):
        col._backend.grade_now(card_ids=${JSON.stringify(cards)}, rating=${ease - 1})
    else:  # Anki 25.02
        from ankimcp.actions.study import answer_card_timed
        for card in ${JSON.stringify(cards)}:
            answer_card_timed(col, card, ${ease}, 0)`);

export const lendToFilteredDeck = (anki: TestAnki, name: string, cards: number[]) =>
  anki.python(`
deck = col.sched.get_or_create_filtered_deck(0)
deck.name = ${JSON.stringify(name)}
del deck.config.search_terms[1:]
deck.config.search_terms[0].search = "cid:${cards.join(',')}"
col.sched.add_or_update_filtered_deck(deck)`);

export const pictureData = () => noisePng().toString('base64');

/** Marks the collection as synced, and gives a function that tells whether a one-way sync has become necessary. */
export async function watchSchema(anki: TestAnki) {
  await anki.python('col.db.execute("update col set ls = scm")');
  return (): Promise<boolean> => anki.python('result = bool(col.schema_changed())');
}
