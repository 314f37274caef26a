"""Adding notes. Anki itself checks nothing here, so these are the add-on's checks."""

import unicodedata

from anki.collection import AddNoteRequest, Collection
from anki.consts import MODEL_CLOZE
from anki.decks import DeckId
from anki.notes import Note, NoteFieldsCheckResult
from anki.utils import field_checksum, strip_html_media

from ..errors import ActionError
from ..lookup import database, require_deck_id, require_note_type, sql_ids
from ..registry import Json, reads, writes
from ..undo_step import UndoStep
from .decks import create_deck


@writes("addNewNotes")
def add_new_notes(col: Collection, notes: list[Json], inBulk: bool = False) -> list[Json]:
    """Give each note's id, or why it was refused."""
    if inBulk:
        return _add_in_bulk(col, notes)
    outcomes: list[Note | ActionError] = []
    # Saved together, by the checksum of their first field. One at a time would take far longer.
    waiting: dict[int, AddNoteRequest] = {}
    step = UndoStep(col)

    def save_waiting() -> None:
        col.add_notes(list(waiting.values()))
        waiting.clear()
        step.fold()

    def add_each() -> None:
        for draft in notes:
            try:
                note = _unsaved_note(col, draft)
                checksum = _checksum(note)
                # So that the check can see the note that this one may repeat.
                if checksum in waiting:
                    save_waiting()
                waiting[checksum] = _checked(col, note, draft)
                outcomes.append(note)
            except ActionError as refusal:
                outcomes.append(refusal)
        save_waiting()

    database(col).transact(add_each)
    return [{"noteId": each.id} if isinstance(each, Note) else {"error": str(each)} for each in outcomes]


def _add_in_bulk(col: Collection, drafts: list[Json]) -> list[Json]:
    """All or none. The caller has checked them: Anki's own check can scan the note type each time."""
    step = UndoStep(col)
    decks = {}
    for name in dict.fromkeys(draft["deckName"] for draft in drafts):
        decks[name] = create_deck(col, name)
        step.fold()
    requests = [AddNoteRequest(_unsaved_note(col, draft), decks[draft["deckName"]]) for draft in drafts]
    col.add_notes(requests)
    return [{"noteId": request.note.id} for request in requests]


def _unsaved_note(col: Collection, draft: Json) -> Note:
    note = col.new_note(require_note_type(col, draft["modelName"]))
    names = {name.lower(): name for name in note.keys()}  # noqa: SIM118 (a Note is no dict)
    for name, value in draft["fields"].items():
        if name.lower() in names:
            note[name if name in note else names[name.lower()]] = value
    note.tags = list(draft.get("tags") or [])
    return note


@reads("canAddNotesWithErrorDetail")
def can_add_notes_with_error_detail(col: Collection, notes: list[Json]) -> list[Json]:
    return [_verdict(col, note) for note in notes]


def _verdict(col: Collection, note: Json) -> Json:
    try:
        checked_note(col, note)
    except Exception as error:
        return {"canAdd": False, "error": str(error)}
    return {"canAdd": True}


def checked_note(col: Collection, draft: Json) -> AddNoteRequest:
    """Build an unsaved note from a draft, or refuse it."""
    return _checked(col, _unsaved_note(col, draft), draft)


def _checked(col: Collection, note: Note, draft: Json) -> AddNoteRequest:
    deck_id = require_deck_id(col, draft["deckName"])
    options = draft.get("options") or {}
    state = NoteFieldsCheckResult.NORMAL if _is_plainly_fine(col, note) else note.fields_check()
    if state == NoteFieldsCheckResult.EMPTY:
        raise ActionError("cannot create note because it is empty")
    if state not in (NoteFieldsCheckResult.NORMAL, NoteFieldsCheckResult.DUPLICATE):
        raise ActionError("cannot create note for unknown reason")
    if _has_own_scope(options):
        duplicate = _is_duplicate_in_scope(col, note, deck_id, options)
    else:
        duplicate = state == NoteFieldsCheckResult.DUPLICATE
    if duplicate and not options.get("allowDuplicate"):
        raise ActionError("cannot create note because it is a duplicate")
    return AddNoteRequest(note, deck_id)


def _is_plainly_fine(col: Collection, note: Note) -> bool:
    """Spares most notes Anki's own check, which reads all of their type unless SQLite has statistics."""
    note_type = note.note_type()
    if not note_type or note_type["type"] == MODEL_CLOZE or any("{{c" in field for field in note.fields):
        return False
    first = note.fields[0]
    if not unicodedata.is_normalized("NFC", first) or not strip_html_media(first).strip():
        return False
    return not database(col).scalar("select 1 from notes where csum = ?", field_checksum(first))


def _checksum(note: Note) -> int:
    return field_checksum(unicodedata.normalize("NFC", note.fields[0]))


def _has_own_scope(options: Json) -> bool:
    scope = options.get("duplicateScopeOptions") or {}
    return options.get("duplicateScope") == "deck" or bool(scope.get("checkAllModels"))


def _is_duplicate_in_scope(col: Collection, note: Note, deck_id: DeckId, options: Json) -> bool:
    scope = options.get("duplicateScopeOptions") or {}
    query = "select 1 from notes n join cards c on c.nid = n.id where n.csum = ?"
    if not scope.get("checkAllModels"):
        query += f" and n.mid = {note.mid}"
    if options.get("duplicateScope") == "deck":
        root = col.decks.id_for_name(scope["deckName"]) if scope.get("deckName") else deck_id
        if root is None:
            return False
        deck_ids = col.decks.deck_and_child_ids(root) if scope.get("checkChildren") else [root]
        query += f" and c.did in {sql_ids(deck_ids)}"
    return bool(database(col).scalar(query, field_checksum(note.fields[0])))
