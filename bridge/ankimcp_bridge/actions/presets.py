"""Deck options. As in the add-on, these report failure as false."""

from typing import Literal

from anki.collection import Collection
from anki.decks import DEFAULT_DECK_CONF_ID, DeckConfigDict, DeckConfigId

from ..registry import reads, writes


@reads("getDeckConfig")
def get_deck_config(col: Collection, deck: str) -> DeckConfigDict | Literal[False]:
    deck_id = col.decks.id_for_name(deck)
    return col.decks.config_dict_for_deck_id(deck_id) if deck_id else False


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


def _exists(col: Collection, config_id: DeckConfigId) -> bool:
    # Asked for an unknown preset, Anki gives the default one.
    return any(config["id"] == int(config_id) for config in col.decks.all_config())
