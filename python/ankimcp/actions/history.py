"""Exact copies of notes and schedules, for undo. Anki's own undo does not outlast the open collection."""

from __future__ import annotations

from anki.cards import Card, CardId, FSRSMemoryState
from anki.collection import Collection, ExportAnkiPackageOptions, NoteIdsLimit
from anki.consts import QUEUE_TYPE_DAY_LEARN_RELEARN, QUEUE_TYPE_NEW, QUEUE_TYPE_REV
from anki.decks import DeckConfigId, DeckId
from anki.notes import NoteId

from ..lookup import database, find_card, require_card, sql_ids
from ..registry import Json, reads, writes
from .fsrs import PARAMS_KEY

DAY_SECONDS = 86_400
UNSYNCED = -1
LOG_COLUMNS = "id, ease, ivl, lastIvl, factor, time, type"
SCHEDULE = ("type", "queue", "due", "ivl", "factor", "reps", "lapses", "left")
# Anki 25.02 lacks the last two.
DETAILS = ("original_position", "custom_data", "desired_retention", "decay", "last_review_time")


@reads("exportNotes")
def export_notes(col: Collection, notes: list[NoteId], path: str, withMedia: bool = True) -> None:
    options = ExportAnkiPackageOptions(with_scheduling=True, with_media=withMedia, legacy=True)
    col.export_anki_package(out_path=path, options=options, limit=NoteIdsLimit(notes))


@reads("fsrsParams")
def fsrs_params(col: Collection, presetIds: list[DeckConfigId]) -> list[list[float] | None]:
    presets = {preset["id"]: preset for preset in col.decks.all_config()}
    return [presets[each].get(PARAMS_KEY, []) if each in presets else None for each in presetIds]


@reads("cardSchedules")
def card_schedules(col: Collection, cards: list[CardId]) -> list[Json | None]:
    found = (find_card(col, card_id) for card_id in cards)
    return [_describe(col, card) if card else None for card in found]


@writes("restoreSchedules")
def restore_schedules(col: Collection, cards: list[Json]) -> Json:
    """Make each card what cardSchedules said it was. A kill leaves all of them restored, or none."""
    left: list[int] = []

    def restore() -> None:
        later = [require_card(col, target["id"]) for target in cards]
        restored = [
            _restored(col, target["id"], {**target["schedule"], **target["details"]}) for target in cards
        ]
        # Saving makes a card the newest copy, which at the next sync would beat another device's review.
        col.update_cards([card for card, was in zip(restored, later) if _state(card) != _state(was)])
        # Last, since this empties Anki's undo history, where half of the work must not stay.
        left.extend(
            _set_log(col, card, was, target["log"]) for target, card, was in zip(cards, restored, later)
        )

    database(col).transact(restore)
    return {"reviewsLeft": sum(left)}


def _describe(col: Collection, card: Card) -> Json:
    return {**_state(card), "log": _log(col, card)}


def _state(card: Card) -> Json:
    details = {name: getattr(card, name, None) for name in DETAILS}
    memory = card.memory_state
    details["memory"] = [memory.stability, memory.difficulty] if memory else None
    if card.odid:
        details["due"] = card.odue or card.due
        details["lent"] = {"deck": card.did, "due": card.due, "odue": card.odue}
    schedule = {name: getattr(card, name) for name in SCHEDULE}
    return {"schedule": schedule, "details": details}


def _log(col: Collection, card: Card) -> list[list[int]]:
    rows = database(col).all(f"select {LOG_COLUMNS} from revlog where cid = ? order by id", card.id)
    return [list(row) for row in rows]


def _restored(col: Collection, card_id: CardId, schedule: Json) -> Card:
    card = require_card(col, card_id)
    for name in SCHEDULE + DETAILS:
        setattr(card, name, schedule.get(name, getattr(card, name, None)))
    if "memory" in schedule:
        memory = schedule["memory"]
        card.memory_state = FSRSMemoryState(stability=memory[0], difficulty=memory[1]) if memory else None

    home = card.odid or card.did
    lent = schedule.get("lent")
    if lent and col.decks.is_filtered(lent["deck"]):
        card.did, card.odid, card.due, card.odue = lent["deck"], home, lent["due"], lent["odue"]
    else:
        card.did, card.odid, card.odue = home, DeckId(0), 0
    return card


def _set_log(col: Collection, card: Card, later: Card, log: list[list[int]]) -> int:
    """Return how many rows had to stay. Sync cannot delete a row, and would demand a one-way sync."""
    db = database(col)
    wanted = {row[0]: row for row in log}
    present = {row[0]: row for row in _log(col, card)}
    unsynced = set(db.list("select id from revlog where cid = ? and usn = ?", card.id, UNSYNCED))
    surplus = present.keys() - wanted.keys()
    for row_id in surplus & unsynced:
        db.execute("delete from revlog where id = ?", row_id)
        _count_answer(col, card, present[row_id], -1)
    for row_id in wanted.keys() - present.keys():
        values = sql_ids([card.id, UNSYNCED, *wanted[row_id]])
        db.execute(f"insert or ignore into revlog (cid, usn, {LOG_COLUMNS}) values {values}")
        _count_answer(col, later, wanted[row_id], 1)
    return len(surplus - unsynced)


def _count_answer(col: Collection, unanswered: Card, row: list[int], sign: int) -> None:
    """Keep today's counts, and so the daily limits, in step with the log."""
    answered_ms, ease, *_, taken_ms, _kind = row
    if not ease or answered_ms < (col.sched.day_cutoff - DAY_SECONDS) * 1000:
        return
    was_review = unanswered.queue in (QUEUE_TYPE_REV, QUEUE_TYPE_DAY_LEARN_RELEARN)
    col.sched.update_stats(
        unanswered.did,
        new_delta=sign if unanswered.queue == QUEUE_TYPE_NEW else 0,
        review_delta=sign if was_review else 0,
        milliseconds_delta=sign * taken_ms,
    )
