"""AnkiConnect's actions that only the tests and their front use."""

from typing import Any, Literal

from anki.cards import CardId
from anki.collection import Collection
from anki.decks import DEFAULT_DECK_CONF_ID, DeckConfigDict, DeckConfigId
from anki.notes import NoteId

from ankimcp.actions.meta import get_active_profile
from ankimcp.actions.notes import update_note_fields
from ankimcp.actions.review_log import IN_DECK, get_reviews_of_cards
from ankimcp.errors import ActionError
from ankimcp.lookup import database, find_card, require_note, sql_ids
from ankimcp.registry import ACTIONS, Json, reads, writes

DAY_SECONDS = 86_400


@writes("addNotes")
def add_notes(col: Collection, notes: list[Json]) -> list[NoteId]:
    """One refusal discards the whole batch."""
    added: list[NoteId] = []
    refusals: list[str] = []
    for note in notes:
        try:
            added.append(ACTIONS["addNote"].run(col, note))
        except Exception as error:
            refusals.append(str(error))
    if refusals:
        col.remove_notes(added)
        raise ActionError(str(refusals))
    return added


@reads("cardsToNotes")
def cards_to_notes(col: Collection, cards: list[CardId]) -> list[NoteId]:
    return col.db.list(f"select distinct nid from cards where id in {sql_ids(cards)}")


@writes("setEaseFactors")
def set_ease_factors(col: Collection, cards: list[CardId], easeFactors: list[int]) -> list[bool]:
    changed = []
    for card_id, factor in zip(cards, easeFactors, strict=True):
        card = find_card(col, card_id)
        if card:
            card.factor = factor
            col.update_card(card)
        changed.append(card is not None)
    return changed


@reads("getProfiles")
def get_profiles(col: Collection) -> list[str]:
    return [get_active_profile(col)]


@reads("modelNamesAndIds")
def model_names_and_ids(col: Collection) -> dict[str, int]:
    return {entry.name: entry.id for entry in col.models.all_names_and_ids()}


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


@writes("saveDeckConfig")
def save_deck_config(col: Collection, config: DeckConfigDict) -> bool:
    if not _exists(col, config["id"]):
        return False
    col.decks.update_config(config)
    return True


@writes("setDeckConfigId")
def set_deck_config_id(col: Collection, decks: list[str], configId: DeckConfigId) -> bool:
    found = [deck for name in decks if (deck := col.decks.by_name(name))]
    if len(found) != len(decks):
        return False
    for deck in found:
        col.decks.set_config_id_for_deck_dict(deck, configId)
    return True


@writes("cloneDeckConfigId")
def clone_deck_config_id(
    col: Collection, name: str, cloneFrom: DeckConfigId = DEFAULT_DECK_CONF_ID
) -> DeckConfigId | Literal[False]:
    if not _exists(col, cloneFrom):
        return False
    return col.decks.add_config_returning_id(name, col.decks.get_config(cloneFrom))


@reads("getLatestReviewID")
def get_latest_review_id(col: Collection, deck: str) -> int:
    return (
        database(col).scalar(f"select max(id) from revlog where {IN_DECK}", col.decks.id_for_name(deck)) or 0
    )


@reads("getIntervals")
def get_intervals(col: Collection, cards: list[CardId], complete: bool = False) -> list[Any]:
    history = get_reviews_of_cards(col, cards)
    intervals: list[Any] = []
    for card_id in cards:
        card = find_card(col, card_id)
        logged = [review["ivl"] for review in history[card_id]]
        if card and card.type == 0:
            intervals.append(0)
        else:
            intervals.append(logged if complete else logged[-1])
    return intervals


@reads("getNumCardsReviewedToday")
def get_num_cards_reviewed_today(col: Collection) -> int:
    day_start_ms = (col.sched.day_cutoff - DAY_SECONDS) * 1000
    return int(database(col).scalar("select count() from revlog where id > ?", day_start_ms))


def _exists(col: Collection, config_id: DeckConfigId) -> bool:
    # Asked for an unknown preset, Anki gives the default one.
    return any(config["id"] == int(config_id) for config in col.decks.all_config())
