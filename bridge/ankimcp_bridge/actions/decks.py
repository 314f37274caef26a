from collections.abc import Iterator

from anki.cards import CardId
from anki.collection import Collection
from anki.decks import DeckId, DeckTreeNode

from ..errors import ActionError
from ..registry import Json, reads, writes


@reads("deckNames")
def deck_names(col: Collection) -> list[str]:
    return list(deck_names_and_ids(col))


@reads("deckNamesAndIds")
def deck_names_and_ids(col: Collection) -> dict[str, int]:
    return {deck.name: deck.id for deck in col.decks.all_names_and_ids()}


@writes("createDeck")
def create_deck(col: Collection, deck: str) -> DeckId:
    return col.decks.id_for_name(deck) or DeckId(col.decks.add_normal_deck_with_name(deck).id)


@writes("changeDeck")
def change_deck(col: Collection, cards: list[CardId], deck: str) -> None:
    col.set_deck(cards, create_deck(col, deck))


@writes("deleteDecks")
def delete_decks(col: Collection, decks: list[str], cardsToo: bool = False) -> None:
    if not cardsToo:
        raise ActionError("Since Anki 2.1.28 it's not possible to delete a deck and keep its cards")
    ids = deck_names_and_ids(col)
    col.decks.remove([DeckId(ids[name]) for name in decks if name in ids])


@reads("getDeckStats")
def get_deck_stats(col: Collection, decks: list[str]) -> dict[int, Json]:
    wanted = {col.decks.id_for_name(name) for name in decks}
    return {
        node.deck_id: {
            "deck_id": node.deck_id,
            "name": node.name,
            "new_count": node.new_count,
            "learn_count": node.learn_count,
            "review_count": node.review_count,
            "total_in_deck": node.total_in_deck,
        }
        for node in _descendants(col.sched.deck_due_tree())
        if node.deck_id in wanted
    }


def _descendants(node: DeckTreeNode) -> Iterator[DeckTreeNode]:
    for child in node.children:
        yield child
        yield from _descendants(child)
