"""The collection, its media and the store: read, saved and put back without the server's help."""

import hashlib
import json
import sqlite3
from pathlib import Path

import person

TABLES = "col cards notes revlog graves decks deck_config notetypes fields templates config tags"
BOOKKEEPING = ("id", "name", "ord", "mod", "usn")
DECK_SETTINGS = "desc terms resched newLimit reviewLimit newLimitToday reviewLimitToday desiredRetention"


class World:
    def __init__(self, col, store_file):
        self.col = col
        self.store = sqlite3.connect(store_file, check_same_thread=False)
        self.media = Path(col.media.dir())
        self.saved = {}
        # No test cuts the power.
        self.store.execute("pragma synchronous = off")
        self.saved_file = str(Path(store_file).with_name("saved.db"))

    def attach(self):
        """Again after each time that the collection has been closed, as it is for a one-way sync."""
        if not self.col.db.scalar("select count() from pragma_database_list where name = 'saved'"):
            self.col.db.execute("attach ? as saved", self.saved_file)
            self.col.db.execute("pragma synchronous = off")

    def save(self, name):
        self.attach()
        for table in TABLES.split():
            self.col.db.execute(f"drop table if exists saved.{name}_{table}")
            self.col.db.execute(f"create table saved.{name}_{table} as select * from main.{table}")
        copy = sqlite3.connect(":memory:", check_same_thread=False)
        self.store.backup(copy)
        self.saved[name] = (self.files(), copy)

    def restore(self, name):
        def fill_tables():
            for table in TABLES.split():
                self.col.db.execute(f"delete from main.{table}")
                self.col.db.execute(f"insert into main.{table} select * from saved.{name}_{table}")

        self.attach()
        self.col.db.transact(fill_tables)
        # A rollback makes Anki forget the decks and note types that it has cached.
        self.col._backend.db_begin()
        self.col._backend.db_rollback()
        self.col.models._clear_cache()

        files, store = self.saved[name]
        found = self.files()
        for surplus in found.keys() - files.keys():
            (self.media / surplus).unlink()
        for file, content in files.items() - found.items():
            (self.media / file).write_bytes(content)
        store.backup(self.store)

    def act(self, deed, aim):
        with self.store:
            getattr(person, deed)(self.col, self.store, aim)

    def files(self):
        return {file.name: file.read_bytes() for file in self.media.iterdir()}

    def read(self):
        """Each thing by its kind and name, with its parts. Times of editing and sync marks are left out."""
        decks = {deck["id"]: deck for deck in self.col.decks.all()}
        presets = {preset["id"]: preset for preset in self.col.decks.all_config()}
        self.col.models._clear_cache()
        types = {each["id"]: each for each in self.col.models.all()}
        names = {id: deck["name"] for id, deck in decks.items()}
        return {
            **dict(self.notes(types)),
            **dict(self.cards(names)),
            **{f"deck {deck['name']}": deck_parts(deck, presets) for deck in decks.values()},
            **{f"type {each['name']}": type_parts(each, names) for each in types.values()},
            **{
                f"media {name}": {"bytes": hashlib.sha1(data).hexdigest()}
                for name, data in self.files().items()
            },
            **dict(self.stored()),
            "setting store": dict(self.store.execute("select 'weights', weights from ankimcp_state")),
            "list tags": dict.fromkeys(self.col.tags.all(), True),
        }

    def notes(self, types):
        for id, guid, mid, tags, text in self.col.db.all("select id, guid, mid, tags, flds from notes"):
            fields = zip(types[mid]["flds"], text.split("\x1f"))
            parts = {f"field {field['name']}": value for field, value in fields if value}
            parts.update({f"tag {tag}": True for tag in tags.split()})
            yield f"note {id}", {"guid": guid, "type": types[mid]["name"], **parts}

    def cards(self, decks):
        reviews = {}
        for id, card, *rest in self.col.db.all(
            "select id, cid, ease, ivl, factor from revlog where ease > 0"
        ):
            reviews.setdefault(card, {})[f"review {id}"] = rest
        columns = (
            "id, nid, ord, did, odid, queue, flags, reps, lapses, due, odue, data, type, ivl, factor, left"
        )
        for row in self.col.db.all(f"select {columns} from cards"):
            id, note, template, did, odid, queue, flag, reps, lapses, due, odue, data, *schedule = row
            parts = {"note": note, "template": template, "deck": decks.get(odid or did), "flag": flag}
            parts.update(queue=queue, reps=[reps, lapses], lent=decks.get(did) if odid else None)
            parts["schedule"] = [odue if odid and odue else due, *schedule]
            parts["memory"] = json.loads(data or "{}")
            yield f"card {id}", {**parts, **reviews.get(id, {})}

    def stored(self):
        columns = "card_id, front, back, deck, suspended, reps, due, fsrs"
        log = "select id, ease from ankimcp_log where cid = ? and ease > 0"
        for id, front, back, deck, suspended, reps, due, fsrs in self.store.execute(
            f"select {columns} from cards"
        ):
            parts = {"field front": front, "field back": back, "deck": deck, "suspended": suspended}
            parts.update(reps=reps, schedule=[due, json.loads(fsrs)])
            parts.update({f"review {time}": rating for time, rating in self.store.execute(log, [id])})
            yield f"stored {id}", parts


def settings(record):
    return {key: value for key, value in record.items() if key not in BOOKKEEPING}


def deck_parts(deck, presets):
    parts = {key: deck.get(key) for key in DECK_SETTINGS.split()}
    if deck["dyn"]:
        return {**parts, "filtered": True}
    preset = presets[deck["conf"]]
    return {**parts, "preset": preset["name"], "options": settings(preset)}


def type_parts(note_type, decks):
    fields = note_type["flds"]
    return {
        "css": note_type["css"],
        "order": [field["name"] for field in fields],
        "sorted by": fields[note_type["sortf"]]["name"],
        **{f"options of {field['name']}": settings(field) for field in fields},
        **{
            f"template {each['name']}": [
                each["qfmt"],
                each["afmt"],
                each["did"] and decks.get(each["did"], "none"),
            ]
            for each in note_type["tmpls"]
        },
    }
