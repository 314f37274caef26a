from anki.collection import Collection
from anki.notes import Note, NoteId

from ..errors import ActionError
from ..lookup import find_note, require_note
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
    profile = get_active_profile(col)
    found = (find_note(col, note_id) for note_id in notes)
    return [_describe(note, profile) if note else {} for note in found]


def _describe(note: Note, profile: str) -> Json:
    note_type = note.note_type()
    assert note_type
    return {
        "noteId": note.id,
        "profile": profile,
        "modelName": note_type["name"],
        "tags": note.tags,
        "fields": fields_of(note),
        "mod": note.mod,
        "cards": list(note.card_ids()),
    }


def fields_of(note: Note) -> Json:
    return {name: {"value": value, "order": order} for order, (name, value) in enumerate(note.items())}


@reads("notesModTime")
def notes_mod_time(col: Collection, notes: list[NoteId]) -> list[Json]:
    found = (find_note(col, note_id) for note_id in notes)
    return [{"noteId": note.id, "mod": note.mod} if note else {} for note in found]


@writes("updateNoteFields")
def update_note_fields(col: Collection, note: Json) -> None:
    target = require_note(col, note["id"])
    for name, value in note["fields"].items():
        if name in target:
            target[name] = value
    col.update_note(target)


@writes("updateNote")
def update_note(col: Collection, note: Json) -> None:
    if "fields" not in note and "tags" not in note:
        raise ActionError('Must provide a "fields" or "tags" property.')
    if "fields" in note:
        update_note_fields(col, note)
    if "tags" in note:
        update_note_tags(col, note["id"], note["tags"])


@reads("getNoteTags")
def get_note_tags(col: Collection, note: NoteId) -> list[str]:
    return require_note(col, note).tags


@writes("updateNoteTags")
def update_note_tags(col: Collection, note: NoteId, tags: list[str]) -> None:
    target = require_note(col, note)
    target.tags = tags
    col.update_note(target)


@writes("deleteNotes")
def delete_notes(col: Collection, notes: list[NoteId]) -> None:
    col.remove_notes(notes)
