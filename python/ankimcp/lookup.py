"""Finding things by id or name. Anki's own not-found errors wrongly blame the database."""

from __future__ import annotations

import copy
from collections.abc import Iterable

from anki.cards import Card, CardId
from anki.collection import Collection
from anki.dbproxy import DBProxy
from anki.decks import DeckId
from anki.errors import NotFoundError
from anki.models import NotetypeDict
from anki.notes import Note, NoteId

from .errors import ActionError


def find_card(col: Collection, card_id: CardId) -> Card | None:
    try:
        # Anki answers id 0 with a blank card.
        return col.get_card(card_id) if card_id else None
    except NotFoundError:
        return None


def find_note(col: Collection, note_id: NoteId) -> Note | None:
    try:
        return col.get_note(note_id) if note_id else None
    except NotFoundError:
        return None


def require_card(col: Collection, card_id: CardId) -> Card:
    card = find_card(col, card_id)
    if card is None:
        raise ActionError(f"Card was not found: {card_id}")
    return card


def require_note(col: Collection, note_id: NoteId) -> Note:
    note = find_note(col, note_id)
    if note is None:
        raise ActionError(f"Note was not found: {note_id}")
    return note


def require_deck_id(col: Collection, name: str) -> DeckId:
    deck_id = col.decks.id_for_name(name)
    if deck_id is None:
        raise ActionError(f"deck was not found: {name}")
    return deck_id


def require_note_type(col: Collection, name: str) -> NotetypeDict:
    """Return Anki's cached definition, which must not be edited."""
    note_type = col.models.by_name(name)
    if note_type is None:
        raise ActionError(f"model was not found: {name}")
    return note_type


def editable_note_type(col: Collection, name: str) -> NotetypeDict:
    return copy.deepcopy(require_note_type(col, name))


def sql_ids(ids: Iterable[int]) -> str:
    """Spell ids for an SQL `in`, which has no limit on their number as placeholders do."""
    return "(" + ",".join(str(int(each)) for each in ids) + ")"


def database(col: Collection) -> DBProxy:
    assert col.db, "the collection is open"
    return col.db
