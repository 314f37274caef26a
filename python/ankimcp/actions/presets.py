from typing import Literal

from anki.collection import Collection
from anki.decks import DeckConfigDict

from ..registry import reads


@reads("getDeckConfig")
def get_deck_config(col: Collection, deck: str) -> DeckConfigDict | Literal[False]:
    deck_id = col.decks.id_for_name(deck)
    return col.decks.config_dict_for_deck_id(deck_id) if deck_id else False
