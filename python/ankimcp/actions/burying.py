from anki.cards import CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_MANUALLY_BURIED, QUEUE_TYPE_SIBLING_BURIED, QUEUE_TYPE_SUSPENDED

from ..lookup import require_card
from ..registry import Json, reads, writes

BURIED = (QUEUE_TYPE_MANUALLY_BURIED, QUEUE_TYPE_SIBLING_BURIED)


@reads("burialStates")
def burial_states(col: Collection, cards: list[CardId]) -> Json:
    # Any scheduler call brings back the cards that were buried on an earlier day.
    col.sched.deck_due_tree()
    queues = {card_id: require_card(col, card_id).queue for card_id in cards}
    return {
        "suspended": [card_id for card_id, queue in queues.items() if queue == QUEUE_TYPE_SUSPENDED],
        "buried": [card_id for card_id, queue in queues.items() if queue in BURIED],
        "active": [card_id for card_id, queue in queues.items() if queue >= 0],
    }


@writes("buryCards")
def bury_cards(col: Collection, cards: list[CardId], unbury: bool) -> None:
    if unbury:
        # Anki's unburying would also unsuspend.
        col.sched.unbury_cards(burial_states(col, cards)["buried"])
    else:
        col.sched.bury_cards(cards, manual=True)
