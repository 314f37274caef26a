from anki.cards import CardId
from anki.collection import Collection

from ..lookup import database, sql_ids
from ..registry import Json, reads, writes

COLUMNS = "id, cid, usn, ease, ivl, lastIvl, factor, time, type"


@reads("getReviewsOfCards")
def get_reviews_of_cards(col: Collection, cards: list[CardId]) -> dict[CardId, list[Json]]:
    history: dict[CardId, list[Json]] = {card_id: [] for card_id in cards}
    names = COLUMNS.split(", ")
    for row in database(col).all(f"select {COLUMNS} from revlog where cid in {sql_ids(cards)} order by id"):
        review = dict(zip(names, row))
        history.get(review.pop("cid"), []).append(review)
    return history


@reads("timesAnswered")
def times_answered(col: Collection, cards: list[CardId]) -> list[int]:
    query = f"select cid, count() from revlog where cid in {sql_ids(cards)} and ease > 0 group by cid"
    counts = {row[0]: row[1] for row in database(col).all(query)}
    return [counts.get(card, 0) for card in cards]


@writes("insertReviews")
def insert_reviews(col: Collection, reviews: list[list[int]]) -> None:
    if reviews:
        # One statement, so that a clash of ids inserts nothing.
        rows = ",".join(sql_ids(review) for review in reviews)
        database(col).execute(f"insert into revlog ({COLUMNS}) values {rows}")
