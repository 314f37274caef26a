"""Work on thousands of cards or notes at once, without rendering them."""

from __future__ import annotations

from anki.cards import CardId
from anki.collection import Collection
from anki.consts import (
    CARD_TYPE_NEW,
    QUEUE_TYPE_MANUALLY_BURIED,
    QUEUE_TYPE_SIBLING_BURIED,
    QUEUE_TYPE_SUSPENDED,
)
from anki.models import NotetypeId
from anki.notes import NoteId

from ..lookup import database, require_card, require_note, sql_ids
from ..registry import Json, reads, writes

SET_ASIDE = {
    QUEUE_TYPE_SUSPENDED: "suspended",
    QUEUE_TYPE_SIBLING_BURIED: "buried-sibling",
    QUEUE_TYPE_MANUALLY_BURIED: "buried-manually",
}


@reads("requireOwnActions")
@reads("requirePositions")
def require_own_actions(col: Collection) -> None:
    """That it answers is the answer."""


@reads("isFsrsOn")
def is_fsrs_on(col: Collection) -> bool:
    return bool(col.get_config("fsrs", False))


@reads("studyDay")
def study_day(col: Collection) -> Json:
    return {"number": col.sched.today, "rollover": col.get_preferences().scheduling.rollover}


@reads("cardMarks")
def card_marks(col: Collection, cards: list[CardId]) -> list[Json | None]:
    rows = database(col).all(f"select id, queue, flags & 7, odid from cards where id in {sql_ids(cards)}")
    marks = {
        card: {
            "status": SET_ASIDE.get(queue, "active"),
            "flag": flag,
            **({"lentQueue": queue} if lender and queue >= 0 else {}),
        }
        for card, queue, flag, lender in rows
    }
    return [marks.get(card) for card in cards]


@reads("cardFacts")
def card_facts(col: Collection, query: str) -> list[Json]:
    rows = database(col).all(
        f"""select id, nid, ord, reps, iif(type = {CARD_TYPE_NEW} and not odid, due, null)
        from cards where id in {sql_ids(col.find_cards(query))} order by id"""
    )
    return [
        {"id": card, "note": note, "ord": ordinal, "reps": reps, "position": position}
        for card, note, ordinal, reps, position in rows
    ]


@writes("setPositions")
def set_positions(col: Collection, positions: list[tuple[CardId, int]]) -> None:
    moving = []
    for card_id, position in positions:
        card = require_card(col, card_id)
        # It may have been studied since the plan was made.
        if card.type == CARD_TYPE_NEW and not card.odid:
            card.due = position
            moving.append(card)
    col.update_cards(moving)


@reads("emptyCards")
def empty_cards(col: Collection) -> list[Json]:
    return [
        {"note": note.note_id, "cards": list(note.card_ids), "isAll": note.will_delete_note}
        for note in col.get_empty_cards().notes
    ]


@reads("tagsOfNotes")
def tags_of_notes(col: Collection, notes: list[NoteId]) -> list[list[str] | None]:
    rows = database(col).all(f"select id, tags from notes where id in {sql_ids(notes)}")
    found = {note: col.tags.split(tags) for note, tags in rows}
    return [found.get(note) for note in notes]


@writes("updateNotes")
def update_notes(col: Collection, notes: list[Json]) -> None:
    edited = []
    for edit in notes:
        note = require_note(col, edit["id"])
        for name, value in edit["fields"].items():
            if name in note:
                note[name] = value
        edited.append(note)
    col.update_notes(edited)


@writes("changeNoteType")
def change_note_type(
    col: Collection,
    notes: list[NoteId],
    fromType: NotetypeId,
    toType: NotetypeId,
    fields: list[int],
    templates: list[int],
    edits: list[Json] | None = None,
) -> None:
    request = col.models.change_notetype_info(old_notetype_id=fromType, new_notetype_id=toType).input
    request.note_ids.extend(notes)
    request.new_fields[:] = fields
    request.new_templates[:] = templates

    def change() -> None:
        col.models.change_notetype_of_notes(request)
        if edits:
            update_notes(col, edits)

    database(col).transact(change)
