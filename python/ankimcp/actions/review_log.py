from collections.abc import Sequence
from typing import Any

from anki.cards import CardId
from anki.collection import Collection

from ..lookup import database, sql_ids
from ..registry import Json, reads, writes

COLUMNS = "id, cid, usn, ease, ivl, lastIvl, factor, time, type"
IN_DECK = "cid in (select id from cards where did = ?)"


@reads("cardReviews")
def card_reviews(col: Collection, deck: str, startID: int) -> Sequence[Sequence[int]]:
    # The plus keeps SQLite on the recent rows, instead of walking each card's whole history.
    query = f"select {COLUMNS} from revlog where id > ? and +{IN_DECK}"
    return database(col).all(query, startID, col.decks.id_for_name(deck))


@reads("reviewLog")
def review_log(col: Collection, startID: int, query: str | None = None) -> Sequence[Sequence[int]]:
    of_cards = f"and +cid in {sql_ids(col.find_cards(query))}" if query else ""
    return database(col).all(f"select {COLUMNS} from revlog where id > ? {of_cards}", startID)


@reads("getReviewsOfCards")
def get_reviews_of_cards(col: Collection, cards: list[CardId]) -> dict[CardId, list[Json]]:
    history: dict[CardId, list[Json]] = {card_id: [] for card_id in cards}
    names = COLUMNS.split(", ")
    for row in database(col).all(f"select {COLUMNS} from revlog where cid in {sql_ids(cards)} order by id"):
        review = dict(zip(names, row, strict=True))
        history.get(review.pop("cid"), []).append(review)
    return history


@reads("getNumCardsReviewedByDay")
def get_num_cards_reviewed_by_day(col: Collection) -> Sequence[Sequence[Any]]:
    rollover_seconds = col.get_preferences().scheduling.rollover * 3600
    # Converting to local time is the slow part, so it is done once for each quarter of an hour.
    return database(col).all(
        """select date(quarter * 900 - ?, 'unixepoch', 'localtime') as day, sum(reviews)
        from (select id / 900000 as quarter, count() as reviews from revlog group by quarter)
        group by day order by day desc""",
        rollover_seconds,
    )


@writes("insertReviews")
def insert_reviews(col: Collection, reviews: list[list[int]]) -> None:
    if reviews:
        # One statement, so that a clash of ids inserts nothing.
        rows = ",".join(sql_ids(review) for review in reviews)
        database(col).execute(f"insert into revlog ({COLUMNS}) values {rows}")
