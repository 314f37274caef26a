"""Writes the benchmarks' collection: python large_collection.py FILE SCALE"""

import random
import sys
import time

from anki.collection import AddNoteRequest, Collection

CARDS = 20_000
SUBJECTS = [
    "Anatomy",
    "Biology",
    "Chemistry",
    "French",
    "Geography",
    "History",
    "Japanese",
    "Law",
    "Music",
    "Spanish",
]
PARTS = 4
NEW_SHARE = 0.2
REVIEWS_PER_CARD = 10
DAY = 86_400
YEAR = 365
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]

chance = random.Random(1)
WORDS = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(8000)]


def add_notes(col, count):
    decks = [col.decks.id(f"{name}::Part {part + 1}") for name in SUBJECTS for part in range(PARTS)]
    basic = col.models.by_name("Basic")
    requests = []
    for number in range(count):
        note = col.new_note(basic)
        note.fields = [
            f"{' '.join(chance.choices(WORDS, k=7))} ({number})?",
            " ".join(chance.choices(WORDS, k=5)),
        ]
        note.tags = [f"topic{chance.randrange(100)}"]
        requests.append(AddNoteRequest(note, chance.choice(decks)))
    col.add_notes(requests)
    # An id is the time of adding, which has to lie before the year of reviews.
    age = (YEAR + 1) * DAY * 1000
    col.db.execute("update notes set id = id - ?1, mod = mod - ?1 / 1000", age)
    col.db.execute("update cards set id = id - ?1, nid = nid - ?1", age)


def study(col, card_ids, review_count):
    """Gives the cards a year of history. About one in 25 is due, a few of them for some days."""
    now = int(time.time() * 1000)
    times = chance.sample(range(now - YEAR * DAY * 1000, now), review_count)
    log, cards = [], []
    for index, card_id in enumerate(card_ids):
        history = sorted(times[index :: len(card_ids)])
        interval = lapses = 0
        for at in history:
            ease = chance.choices([1, 2, 3, 4], [12, 10, 70, 8])[0]
            last, interval = interval, 1 if ease == 1 else min(YEAR, interval * 2 + 1)
            lapses += ease == 1 and last > 0
            log.append((at, card_id, ease, interval, last, chance.randint(2000, 20_000), int(last > 0)))
        due = col.sched.today + chance.randint(-3, 96)
        memory = f'{{"s":{interval},"d":{chance.randint(2, 9)},"lrt":{history[-1] // 1000}}}'
        cards.append((due, interval, chance.randrange(1500, 3000, 50), len(history), lapses, memory, card_id))
    col.db.executemany(
        "insert into revlog (id, cid, usn, ease, ivl, lastIvl, factor, time, type)"
        " values (?, ?, 0, ?, ?, ?, 2500, ?, ?)",
        sorted(log),
    )
    col.db.executemany(
        "update cards set type = 2, queue = 2, due = ?, ivl = ?, factor = ?, reps = ?, lapses = ?, data = ?"
        " where id = ?",
        cards,
    )


def build(path, scale):
    count = int(CARDS * scale)
    col = Collection(path)
    col.crt -= (YEAR + 30) * DAY
    col.close()
    col.reopen()
    col.set_config("fsrs", True)
    add_notes(col, count)
    studied = chance.sample(sorted(col.find_cards("")), int(count * (1 - NEW_SHARE)))
    # Otherwise each row is saved to disk by itself.
    col.db.transact(lambda: study(col, studied, count * REVIEWS_PER_CARD))
    col.close()


if __name__ == "__main__":
    build(sys.argv[1], float(sys.argv[2]))
