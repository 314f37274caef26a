from __future__ import annotations

from anki.cards import Card, CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_SUSPENDED
from anki.decks import DEFAULT_DECK_ID
from anki.errors import NotFoundError

from ..lookup import database, find_card, require_card, sql_ids
from ..registry import Json, reads, writes
from .notes import describe_fields

# The add-on changes these only when the caller sets warning_check.
RISKY_CARD_KEYS = {
    *("did", "id", "ivl", "lapses", "left", "mod", "nid"),
    *("odid", "odue", "ord", "queue", "reps", "type", "usn"),
}


@reads("findCards")
def find_cards(col: Collection, query: str | None = None) -> list[CardId]:
    return [] if query is None else list(col.find_cards(query))


@reads("cardsInfo")
def cards_info(col: Collection, cards: list[CardId]) -> list[Json]:
    found = (find_card(col, card_id) for card_id in cards)
    return [describe_card(col, card) if card else {} for card in found]


def describe_card(col: Collection, card: Card) -> Json:
    note_type = card.note_type()
    return {
        "cardId": card.id,
        "note": card.nid,
        "deckName": col.decks.name(card.did),
        "modelName": note_type["name"],
        "fields": describe_fields(card.note().items()),
        "fieldOrder": card.ord,
        "ord": card.ord,
        "question": card.question(),
        "answer": card.answer(),
        "css": note_type["css"],
        "factor": card.factor,
        "interval": card.ivl,
        "type": card.type,
        "queue": card.queue,
        "due": card.due,
        "reps": card.reps,
        "lapses": card.lapses,
        "left": card.left,
        "mod": card.mod,
        "flags": card.flags,
        "nextReviews": _next_reviews(col, card),
    }


def _next_reviews(col: Collection, card: Card) -> list[str]:
    try:
        return list(col._backend.describe_next_states(col._backend.get_scheduling_states(card.id)))
    except NotFoundError:
        # Its deck is gone, and with it the options that decide them.
        return []


@reads("areSuspended")
def are_suspended(col: Collection, cards: list[CardId]) -> list[bool | None]:
    queues = _column(col, "queue", cards)
    return [queues[card_id] == QUEUE_TYPE_SUSPENDED if card_id in queues else None for card_id in cards]


@reads("getDecks")
def get_decks(col: Collection, cards: list[CardId]) -> dict[str, list[CardId]]:
    deck_ids = _column(col, "did", cards)
    names = {deck.id: deck.name for deck in col.decks.all_names_and_ids()}
    by_deck: dict[str, list[CardId]] = {}
    for card_id in cards:
        # As in the add-on, an unknown card counts as being in the default deck.
        by_deck.setdefault(names.get(deck_ids.get(card_id, 1), names[1]), []).append(card_id)
    return by_deck


@reads("homeDecks")
def home_decks(col: Collection, cards: list[CardId]) -> list[Json | None]:
    names = {deck.id: deck.name for deck in col.decks.all_names_and_ids()}
    homes = {}
    for card_id, shown_in, lender in database(col).all(
        f"select id, did, odid from cards where id in {sql_ids(cards)}"
    ):
        home = next((deck_id for deck_id in (lender, shown_in) if deck_id in names), DEFAULT_DECK_ID)
        homes[card_id] = {"deck": {"id": home, "name": names[home]}, "isLent": bool(lender)}
    return [homes.get(card_id) for card_id in cards]


@writes("setFlag")
def set_flag(col: Collection, cards: list[CardId], flag: int) -> None:
    col.set_user_flag_for_cards(flag, cards)


@writes("deleteCards")
def delete_cards(col: Collection, cards: list[CardId]) -> None:
    col.remove_cards_and_orphaned_notes(cards)


@writes("setSpecificValueOfCard")
def set_specific_value_of_card(
    col: Collection, card: CardId, keys: list[str], newValues: list[object], warning_check: bool = False
) -> object:
    """Failure is reported in the result, as the add-on does."""
    if isinstance(card, list) or len(keys) != len(newValues):
        return False
    if not warning_check and RISKY_CARD_KEYS.intersection(keys):
        return False
    try:
        target = require_card(col, card)
        for key, value in zip(keys, newValues):
            setattr(target, key, value)
        col.update_card(target)
    except Exception as error:
        return [[False, str(error)]]
    return [True]


def _column(col: Collection, column: str, cards: list[CardId]) -> dict[int, int]:
    return {
        row[0]: row[1]
        for row in database(col).all(f"select id, {column} from cards where id in {sql_ids(cards)}")
    }
