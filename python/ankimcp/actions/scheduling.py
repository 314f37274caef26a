from anki.cards import CardId
from anki.collection import Collection

from ..errors import ActionError
from ..registry import writes
from .cards import are_suspended


@writes("suspend")
def suspend(col: Collection, cards: list[CardId]) -> bool:
    active = _those(col, cards, suspended=False)
    if active:
        col.sched.suspend_cards(active)
    return bool(active)


@writes("unsuspend")
def unsuspend(col: Collection, cards: list[CardId]) -> None:
    # Anki would also unbury the others.
    suspended = _those(col, cards, suspended=True)
    if suspended:
        col.sched.unsuspend_cards(suspended)


def _those(col: Collection, cards: list[CardId], suspended: bool) -> list[CardId]:
    states = are_suspended(col, cards)
    if None in states:
        raise ActionError(f"Card was not found: {cards[states.index(None)]}")
    return [card_id for index, card_id in enumerate(cards) if states[index] == suspended]


@writes("setDueDate")
def set_due_date(col: Collection, cards: list[CardId], days: str) -> bool:
    col.sched.set_due_date(cards, days)
    return True


@writes("forgetCards")
def forget_cards(col: Collection, cards: list[CardId]) -> None:
    col.sched.schedule_cards_as_new(cards, restore_position=True, reset_counts=False)
