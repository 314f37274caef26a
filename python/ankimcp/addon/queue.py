"""The study queue of any deck, found without disturbing the user.

Anki has a queue only for its current deck. Choosing another, even for a moment, would empty the Redo
menu and drop the queue of a review in progress. So the deck's cards are copied into a scratch
collection, and Anki builds the queue there.
"""

from __future__ import annotations

from contextlib import closing
from functools import cache

from anki._backend import RustBackend
from anki.collection import Collection
from anki.consts import QUEUE_TYPE_DAY_LEARN_RELEARN, QUEUE_TYPE_REV, QUEUE_TYPE_SUSPENDED
from anki.dbproxy import DBProxy
from anki.decks import DeckId

from ..actions.study import study_queue
from ..lookup import database, sql_ids
from ..registry import ACTIONS, Action, Json

SETTINGS_TABLES = ("config", "deck_config", "decks")


def study_queue_aside(col: Collection, deckId: DeckId) -> Json:
    if deckId == col.decks.get_current_id():
        return study_queue(col, deckId)
    with closing(_Scratch("scratch.anki2", _scratch_engine(), server=True)) as scratch:
        _copy(col, scratch, deckId)
        return study_queue(scratch, deckId)


class _Scratch(Collection):
    """A collection in memory. As a `server`, it makes no media folder."""

    def reopen(self, after_full_sync: bool = False) -> None:
        self._backend.open_collection(collection_path=":memory:", media_folder_path="", media_db_path="")
        self.db = DBProxy(self._backend)


@cache
def _scratch_engine() -> RustBackend:
    return RustBackend()


def _copy(col: Collection, scratch: Collection, deck_id: DeckId) -> None:
    source, target = database(col), database(scratch)
    target.execute("update col set crt = ?", col.crt)
    for table in SETTINGS_TABLES:
        rows = source.all(f"select * from {table}")
        target.execute(f"delete from {table}")
        target.executemany(f"insert into {table} values ({','.join('?' * len(rows[0]))})", rows)
    target.execute("update config set val = cast(? as blob) where key = 'curDeck'", str(deck_id))

    # As one text, which is many times faster than row by row.
    columns = source.list("select name from pragma_table_info('cards')")
    cards = source.scalar(
        f"""select json_group_array(json_array({",".join(columns)})) from cards
        where did in {sql_ids(col.decks.deck_and_child_ids(deck_id))} and queue != {QUEUE_TYPE_SUSPENDED}
        and not (queue in ({QUEUE_TYPE_REV}, {QUEUE_TYPE_DAY_LEARN_RELEARN}) and due > ?)""",
        col.sched.today,
    )
    values = ",".join(f"value ->> {index}" for index in range(len(columns)))
    target.execute("delete from cards")
    target.execute(f"insert into cards select {values} from json_each(?)", cards)


ACTIONS["studyQueue"] = Action(study_queue_aside, "reads")
