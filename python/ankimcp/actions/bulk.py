from anki.collection import AddNoteRequest, Collection
from anki.notes import NoteId

from ..lookup import require_deck_id, require_note_type
from ..registry import Json, writes


@writes("addNotesInBulk")
def add_notes_in_bulk(col: Collection, notes: list[Json]) -> list[NoteId]:
    """Add all or none. The caller has checked them: Anki's own check can scan the note type each time."""
    requests = [_request(col, draft) for draft in notes]
    col.add_notes(requests)
    return [request.note.id for request in requests]


def _request(col: Collection, draft: Json) -> AddNoteRequest:
    note = col.new_note(require_note_type(col, draft["modelName"]))
    for name, value in draft["fields"].items():
        note[name] = value
    note.tags = draft["tags"]
    return AddNoteRequest(note, require_deck_id(col, draft["deckName"]))
