"""Copies a whole collection out of the engine and into it. store-twin.ts says why."""

import base64
import hashlib
import json
from pathlib import Path

from ankimcp.actions.deck_settings import deck_records
from ankimcp.registry import reads, writes

COLUMNS = {
    "notes": "id guid mid mod tags flds",
    "cards": "id nid did ord type queue due ivl factor reps lapses left odue odid flags data",
    "revlog": "id cid ease ivl lastIvl factor time type",
}
UNUSED = {"notes": {"sfld": "", "csum": 0, "flags": 0, "data": ""}, "cards": {"mod": 0}, "revlog": {}}


def media_of(col):
    return {
        file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in Path(col.media.dir()).iterdir()
    }


@reads("twinDump")
def dump(col, known_media):
    def rows(table):
        names = COLUMNS[table].split()
        return [
            dict(zip(names, row)) for row in col.db.all(f"select {','.join(names)} from {table} order by id")
        ]

    def without_ids(parts):
        return [{key: value for key, value in part.items() if key != "id"} for part in parts]

    col.models._clear_cache()
    media = media_of(col)
    return {
        **{table: rows(table) for table in COLUMNS},
        "today": col.sched.today,
        "decks": deck_records(col),
        "presets": col.decks.all_config(),
        "types": [
            {**each, "flds": without_ids(each["flds"]), "tmpls": without_ids(each["tmpls"])}
            for each in col.models.all()
        ],
        "tags": col.tags.all(),
        "media": media,
        "files": {
            name: base64.b64encode((Path(col.media.dir()) / name).read_bytes()).decode()
            for name, digest in media.items()
            if known_media.get(name) != digest
        },
    }


@writes("twinLoad")
def load(col, catalogue, tables, tags, media, files):
    for table in COLUMNS:
        col.db.execute(f"delete from {table}")
    if catalogue:
        load_catalogue(col, **catalogue)
    for table, rows in tables.items():
        whole = [{**row, **UNUSED[table], "usn": -1} for row in rows]
        if whole:
            marks = ",".join("?" * len(whole[0]))
            statement = f"insert or ignore into {table} ({','.join(whole[0])}) values ({marks})"
            col.db.executemany(statement, [list(row.values()) for row in whole])
    col.db.execute("delete from tags")
    col.db.executemany("insert into tags values (?, -1, 0, null)", [[tag] for tag in tags])
    col.after_note_updates(
        [note["id"] for note in tables["notes"]], mark_modified=False, generate_cards=False
    )

    folder = Path(col.media.dir())
    for file in folder.iterdir():
        if file.name not in media:
            file.unlink()
    for name, data in files.items():
        (folder / name).write_bytes(base64.b64decode(data))


def load_catalogue(col, decks, presets, types):
    default = col.decks.get_config(1)
    col.db.execute("delete from deck_config where id != 1")
    for preset in presets:
        parts = {part: {**default[part], **preset[part]} for part in ("new", "rev", "lapse")}
        col.decks.update_config({**default, **preset, **parts})

    col.db.execute("update deck_config set mtime_secs = 1")

    blank = col.decks.new_deck_legacy(filtered=False)
    col.db.execute("delete from decks where id != 1")
    for deck in decks:
        col.decks.update(
            {**blank, **deck["own"], "id": deck["id"], "name": deck["name"], "conf": deck["preset"]}
        )

    blank, field, template = col.models.new(""), col.models.new_field(""), col.models.new_template("")
    for table in ("notetypes", "fields", "templates"):
        col.db.execute(f"delete from {table}")
    for each in types:
        flds = [{**field, **part, "ord": at, "id": at + 1} for at, part in enumerate(each["flds"])]
        tmpls = [{**template, **part, "ord": at, "id": at + 1} for at, part in enumerate(each["tmpls"])]
        definition = json.dumps({**blank, "mod": 1, **each, "flds": flds, "tmpls": tmpls}).encode()
        col._backend.add_or_update_notetype(json=definition, preserve_usn_and_mtime=True, skip_checks=True)
    col.models._clear_cache()
