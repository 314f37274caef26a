from anki.cards import CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_SUSPENDED

from ..lookup import require_card
from ..registry import writes


@writes("suspend")
def suspend(col: Collection, cards: list[CardId]) -> bool:
    active = [card_id for card_id in cards if not _is_suspended(col, card_id)]
    if active:
        col.sched.suspend_cards(active)
    return bool(active)


@writes("unsuspend")
def unsuspend(col: Collection, cards: list[CardId]) -> None:
    # Anki would also unbury the others.
    suspended = [card_id for card_id in cards if _is_suspended(col, card_id)]
    if suspended:
        col.sched.unsuspend_cards(suspended)


def _is_suspended(col: Collection, card_id: CardId) -> bool:
    return require_card(col, card_id).queue == QUEUE_TYPE_SUSPENDED


@writes("setDueDate")
def set_due_date(col: Collection, cards: list[CardId], days: str) -> bool:
    col.sched.set_due_date(cards, days)
    return True


@writes("forgetCards")
def forget_cards(col: Collection, cards: list[CardId]) -> None:
    col.sched.schedule_cards_as_new(cards, restore_position=True, reset_counts=False)
