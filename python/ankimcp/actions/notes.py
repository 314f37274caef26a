from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest

from anki.collection import Collection
from anki.notes import NoteId
from anki.utils import split_fields

from ..errors import ActionError
from ..lookup import database, require_note, sql_ids
from ..registry import Json, reads, writes
from .meta import get_active_profile


@reads("findNotes")
def find_notes(col: Collection, query: str | None = None) -> list[NoteId]:
    return [] if query is None else list(col.find_notes(query))


@reads("notesInfo")
def notes_info(col: Collection, notes: list[NoteId] | None = None, query: str | None = None) -> list[Json]:
    if query is not None:
        notes = find_notes(col, query)
    if notes is None:
        raise ActionError('Must provide either "notes" or a "query"')
    found = _describe(col, notes)
    return [found.get(note_id, {}) for note_id in notes]


def _describe(col: Collection, notes: list[NoteId]) -> dict[NoteId, Json]:
    """Two queries for all the notes, which is several times faster than loading each."""
    db, ids, profile = database(col), sql_ids(notes), get_active_profile(col)
    found: dict[NoteId, Json] = {}
    for note_id, type_id, modified, tags, values in db.all(
        f"select id, mid, mod, tags, flds from notes where id in {ids}"
    ):
        note_type = col.models.get(type_id)
        assert note_type
        found[note_id] = {
            "noteId": note_id,
            "profile": profile,
            "modelName": note_type["name"],
            "tags": col.tags.split(tags),
            "fields": describe_fields(
                zip_longest(col.models.field_names(note_type), split_fields(values), fillvalue="")
            ),
            "mod": modified,
            "cards": [],
        }
    for note_id, card_id in db.all(f"select nid, id from cards where nid in {ids} order by ord"):
        if note_id in found:
            found[note_id]["cards"].append(card_id)
    return found


def describe_fields(fields: Iterable[tuple[str, str]]) -> Json:
    return {name: {"value": value, "order": order} for order, (name, value) in enumerate(fields)}


@writes("updateNoteFields")
def update_note_fields(col: Collection, note: Json) -> None:
    target = require_note(col, note["id"])
    for name, value in note["fields"].items():
        if name in target:
            target[name] = value
    col.update_note(target)


@reads("deletedBefore")
def deleted_before(col: Collection, notes: list[NoteId]) -> list[NoteId]:
    """Those that a sync has once reported as deleted. Anki reports each id only once."""
    return database(col).list(
        f"select oid from graves where type = 1 and usn >= 0 and oid in {sql_ids(notes)}"
    )


@writes("deleteNotes")
def delete_notes(col: Collection, notes: list[NoteId]) -> None:
    col.remove_notes(notes)
