from anki.collection import AddNoteRequest, Collection
from anki.notes import NoteId

from ..errors import ActionError
from ..registry import Json, writes
from .adding import checked_note


@writes("addNotesInBulk")
def add_notes_in_bulk(col: Collection, notes: list[Json]) -> list[NoteId | str]:
    """Add in one transaction, and give each note's id or the reason why it was refused."""
    checked = [_request_or_refusal(col, note) for note in notes]
    col.add_notes([each for each in checked if not isinstance(each, str)])
    return [each if isinstance(each, str) else each.note.id for each in checked]


def _request_or_refusal(col: Collection, note: Json) -> AddNoteRequest | str:
    try:
        return checked_note(col, note)
    except ActionError as error:
        return str(error)
