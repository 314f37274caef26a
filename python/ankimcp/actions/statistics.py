from anki.collection import Collection

from ..lookup import database, sql_ids
from ..registry import reads

COLUMNS = {"interval": "ivl", "ease": "factor"}


@reads("rolloverHour")
def rollover_hour(col: Collection) -> int:
    return col.get_preferences().scheduling.rollover


@reads("cardValues")
def card_values(col: Collection, query: str, value: str) -> list[int]:
    cards = sql_ids(col.find_cards(query))
    return database(col).list(f"select {COLUMNS[value]} from cards where id in {cards}")
