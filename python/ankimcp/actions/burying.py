from anki.cards import CardId
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_MANUALLY_BURIED, QUEUE_TYPE_SIBLING_BURIED, QUEUE_TYPE_SUSPENDED

from ..lookup import require_card
from ..registry import Json, writes

BURIED = (QUEUE_TYPE_MANUALLY_BURIED, QUEUE_TYPE_SIBLING_BURIED)


@writes("buryCards")
def bury_cards(col: Collection, cards: list[CardId], unbury: bool) -> Json:
    # Any scheduler call brings back the cards that were buried on an earlier day.
    col.sched.deck_due_tree()
    queues = {card_id: require_card(col, card_id).queue for card_id in cards}
    # Anki's unburying would also unsuspend.
    suspended = [card_id for card_id, queue in queues.items() if queue == QUEUE_TYPE_SUSPENDED]
    buried = [card_id for card_id, queue in queues.items() if queue in BURIED]
    active = [card_id for card_id, queue in queues.items() if queue >= 0]
    if unbury:
        col.sched.unbury_cards(buried)
        return {"changed": buried, "unchanged": active, "suspended": suspended}
    col.sched.bury_cards(active, manual=True)
    return {"changed": active, "unchanged": buried, "suspended": suspended}
