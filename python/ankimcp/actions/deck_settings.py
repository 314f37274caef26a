"""Decks' own settings, options presets and filtered decks."""

from __future__ import annotations

from anki.cards import CardId
from anki.collection import Collection
from anki.decks import DeckConfigId, DeckId, FilteredDeckConfig

from ..errors import ActionError
from ..lookup import database, find_card, sql_ids
from ..registry import Json, reads, writes
from .decks import leave_filtered_deck

OWN_SETTINGS = (
    *("desc", "newLimit", "reviewLimit", "newLimitToday", "reviewLimitToday", "desiredRetention"),
    *("terms", "resched", "previewAgainSecs", "previewHardSecs", "previewGoodSecs"),
)


@reads("deckRecords")
def deck_records(col: Collection) -> list[Json]:
    return [
        {
            "id": deck["id"],
            "name": deck["name"],
            "preset": None if deck["dyn"] else deck["conf"],
            "own": {"md": deck.get("md", False), **{key: deck[key] for key in OWN_SETTINGS if key in deck}},
        }
        for deck in sorted(col.decks.all(), key=col.decks.key)
    ]


@writes("saveDeck")
def save_deck(
    col: Collection, id: DeckId, name: str | None = None, preset: int | None = None, own: Json | None = None
) -> None:
    deck = col.decks.get(id, default=False)
    if not deck:
        raise ActionError(f"deck was not found: {id}")
    col.decks.update_dict(_with_settings(deck, name, preset, own))


@writes("addDeck")
def add_deck(col: Collection, name: str, preset: int | None, own: Json | None = None) -> int:
    deck = col.decks.new_deck_legacy(filtered=preset is None)
    return col.decks.add_deck_legacy(_with_settings(deck, name, preset, own)).id


def _with_settings(deck: Json, name: str | None, preset: int | None, own: Json | None) -> Json:
    return {**deck, **(own or {}), "name": name or deck["name"], **({"conf": preset} if preset else {})}


@reads("allPresets")
def all_presets(col: Collection) -> list[Json]:
    return col.decks.all_config()


@writes("savePreset")
def save_preset(col: Collection, preset: Json) -> None:
    """Saving as Anki's options screen does would also rewrite cards, which no undo could then restore."""
    col.decks.update_config(preset)


@writes("clonePreset")
def clone_preset(col: Collection, name: str, cloneFrom: DeckConfigId) -> DeckConfigId:
    return col.decks.add_config_returning_id(name, col.decks.get_config(cloneFrom))


@writes("buildFilteredDeck")
def build_filtered_deck(
    col: Collection,
    name: str,
    query: str | None = None,
    limit: int | None = None,
    order: FilteredDeckConfig.SearchTerm.Order.V | None = None,
    reschedule: bool | None = None,
) -> Json:
    deck = col.sched.get_or_create_filtered_deck(col.decks.id_for_name(name) or DeckId(0))
    deck.name, deck.allow_empty = name, True
    term = deck.config.search_terms[0]
    if query is not None:
        term.search = query
        del deck.config.search_terms[1:]
    if limit is not None:
        term.limit = limit
    if order is not None:
        term.order = order
    if reschedule is not None:
        deck.config.reschedule = reschedule
    deck_id = DeckId(col.sched.add_or_update_filtered_deck(deck).id)
    return {"id": deck_id, "cards": len(col.decks.cids(deck_id))}


@reads("cardLoans")
def card_loans(col: Collection, cards: list[CardId]) -> list[Json | None]:
    names = {deck.id: deck.name for deck in col.decks.all_names_and_ids()}
    found = {}
    for card, shown_in, lender, due, home_due, queue, reps in database(col).all(
        f"select id, did, odid, due, odue, queue, reps from cards where id in {sql_ids(cards)}"
    ):
        deck = {"id": shown_in, "name": names.get(shown_in, "")}
        loan = {"deck": deck, "due": due, "queue": queue, "hasHomeDue": bool(home_due), "reps": reps}
        found[card] = {"loan": loan if lender else None}
    return [found.get(card) for card in cards]


@writes("restoreLoans")
def restore_loans(col: Collection, cards: list[Json]) -> None:
    changed = []
    for target in cards:
        card, loan = find_card(col, target["id"]), target["loan"]
        if not card:
            continue
        if card.odid:
            card.did = card.odid
            leave_filtered_deck(card)
        # A card that has been studied since keeps the schedule that this gave it.
        if loan and card.reps == loan["reps"] and col.decks.is_filtered(loan["deck"]["id"]):
            card.odid, card.did = card.did, loan["deck"]["id"]
            card.odue, card.due = card.due if loan["hasHomeDue"] else 0, loan["due"]
            if card.queue >= 0 and loan["queue"] >= 0:
                card.queue = loan["queue"]
        changed.append(card)
    col.update_cards(changed)
