"""AnkiConnect's actions that only the tests and their front use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from anki.cards import CardId
from anki.collection import Collection, DeckIdLimit, ExportAnkiPackageOptions
from anki.decks import DEFAULT_DECK_CONF_ID, DeckConfigDict, DeckConfigId
from anki.notes import NoteId

from ankimcp.actions.adding import can_add_notes_with_error_detail, checked_note
from ankimcp.actions.meta import get_active_profile
from ankimcp.actions.notes import update_note_fields
from ankimcp.actions.review_log import COLUMNS, get_reviews_of_cards
from ankimcp.errors import ActionError
from ankimcp.lookup import (
    database,
    editable_note_type,
    find_card,
    find_note,
    require_note,
    require_note_type,
    sql_ids,
)
from ankimcp.registry import Json, reads, writes

DAY_SECONDS = 86_400
IN_DECK = "cid in (select id from cards where did = ?)"


@writes("addNotes")
def add_notes(col: Collection, notes: list[Json]) -> list[NoteId]:
    """One refusal discards the whole batch."""
    added: list[NoteId] = []
    refusals: list[str] = []
    for note in notes:
        try:
            added.append(add_note(col, note))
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
    for card_id, factor in zip(cards, easeFactors):
        card = find_card(col, card_id)
        if card:
            card.factor = factor
            col.update_card(card)
        changed.append(card is not None)
    return changed


@reads("getProfiles")
def get_profiles(col: Collection) -> list[str]:
    return [get_active_profile(col)]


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


@writes("addNote")
def add_note(col: Collection, note: Json) -> NoteId:
    request = checked_note(col, note)
    col.add_note(request.note, request.deck_id)
    return request.note.id


@reads("canAddNotes")
def can_add_notes(col: Collection, notes: list[Json]) -> list[bool]:
    return [verdict["canAdd"] for verdict in can_add_notes_with_error_detail(col, notes)]


@reads("cardsModTime")
def cards_mod_time(col: Collection, cards: list[CardId]) -> list[Json]:
    times = dict(col.db.all(f"select id, mod from cards where id in {sql_ids(cards)}"))
    return [{"cardId": card_id, "mod": times[card_id]} if card_id in times else {} for card_id in cards]


@reads("getEaseFactors")
def get_ease_factors(col: Collection, cards: list[CardId]) -> list[int | None]:
    factors = dict(col.db.all(f"select id, factor from cards where id in {sql_ids(cards)}"))
    return [factors.get(card_id) for card_id in cards]


@writes("findAndReplaceInModels")
def find_and_replace_in_models(col: Collection, modelName: str, findText: str, replaceText: str) -> None:
    note_type = editable_note_type(col, modelName)
    note_type["css"] = note_type["css"].replace(findText, replaceText)
    for template in note_type["tmpls"]:
        for side in ("qfmt", "afmt"):
            template[side] = template[side].replace(findText, replaceText)
    col.models.update_dict(note_type)


@writes("modelFieldSetFont")
def model_field_set_font(col: Collection, modelName: str, fieldName: str, font: str) -> None:
    _set_field_option(col, modelName, fieldName, font=font)


@writes("modelFieldSetFontSize")
def model_field_set_font_size(col: Collection, modelName: str, fieldName: str, fontSize: int) -> None:
    _set_field_option(col, modelName, fieldName, size=fontSize)


@writes("modelFieldSetDescription")
def model_field_set_description(col: Collection, modelName: str, fieldName: str, description: str) -> None:
    _set_field_option(col, modelName, fieldName, description=description)


def _set_field_option(col: Collection, model_name: str, field_name: str, **option: object) -> None:
    note_type = editable_note_type(col, model_name)
    col.models.field_map(note_type)[field_name][1].update(option)
    col.models.update_dict(note_type)


@reads("notesModTime")
def notes_mod_time(col: Collection, notes: list[NoteId]) -> list[Json]:
    found = (find_note(col, note_id) for note_id in notes)
    return [{"noteId": note.id, "mod": note.mod} if note else {} for note in found]


@reads("exportPackage")
def export_package(col: Collection, deck: str, path: str, includeSched: bool = False) -> bool:
    deck_id = col.decks.id_for_name(deck)
    if deck_id is None:
        return False
    options = ExportAnkiPackageOptions(
        with_scheduling=includeSched, with_deck_configs=includeSched, with_media=True, legacy=True
    )
    col.export_anki_package(out_path=path, options=options, limit=DeckIdLimit(deck_id))
    return True


@reads("getDeckConfig")
def get_deck_config(col: Collection, deck: str) -> DeckConfigDict | Literal[False]:
    deck_id = col.decks.id_for_name(deck)
    return col.decks.config_dict_for_deck_id(deck_id) if deck_id else False


@reads("cardReviews")
def card_reviews(col: Collection, deck: str, startID: int) -> Sequence[Sequence[int]]:
    # The plus keeps SQLite on the recent rows, instead of walking each card's whole history.
    query = f"select {COLUMNS} from revlog where id > ? and +{IN_DECK}"
    return database(col).all(query, startID, col.decks.id_for_name(deck))


@reads("getNumCardsReviewedByDay")
def get_num_cards_reviewed_by_day(col: Collection) -> Sequence[Sequence[Any]]:
    rollover_seconds = col.get_preferences().scheduling.rollover * 3600
    # Converting to local time is the slow part, so it is done once for each quarter of an hour.
    return database(col).all(
        """select date(quarter * 900 - ?, 'unixepoch', 'localtime') as day, sum(reviews)
        from (select id / 900000 as quarter, count() as reviews from revlog group by quarter)
        group by day order by day desc""",
        rollover_seconds,
    )


@writes("answerCards")
def answer_cards(col: Collection, answers: list[Json]) -> list[bool]:
    return [_answer(col, answer["cardId"], answer["ease"]) for answer in answers]


@reads("modelTemplates")
def model_templates(col: Collection, modelName: str) -> Json:
    templates = require_note_type(col, modelName)["tmpls"]
    return {template["name"]: {"Front": template["qfmt"], "Back": template["afmt"]} for template in templates}


def _answer(col: Collection, card_id: CardId, ease: Any) -> bool:
    card = find_card(col, card_id)
    if card is None:
        return False
    if ease not in (1, 2, 3, 4):
        raise ActionError("invalid ease")
    card.start_timer()
    col.sched.answerCard(card, ease)
    return True
