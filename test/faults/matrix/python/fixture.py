"""A small collection that has, once each, the things that have tripped writes up."""

import sys
import time
from pathlib import Path

from person import answer

DAY_MS = 86_400_000
ODD_NAMES = ["pic[1].png", "no\u00a0break.png", "l" * 130 + ".png"]
if sys.platform != "win32":
    ODD_NAMES += ["what?.png", "a:b.png"]


def build(col):
    """Returns each note's id and cards, by a name for it."""
    col.set_config("fsrs", True)
    # Past Anki, which would mend the names. Other programs and older versions leave such files.
    for name in [*ODD_NAMES, "plain.png", "_Logo.png", "unused.png", "unused[2].png"]:
        (Path(col.media.dir()) / name).write_bytes(b"\x89PNG\r\n\x1a\n" + name.encode())
    add_decks(col)
    add_word_type(col)

    pictures = "".join(f'<img src="{name}">' for name in ODD_NAMES)
    gaps = "{{c1::Lima}} is in {{c2::Peru}}"
    notes = {
        "pictured": add(col, "Word", "Spanish::Verbs", "hablar", f"to speak {pictures}", "regular"),
        "lent": add(col, "Word", "Spanish", "comer", "to eat", "regular too"),
        "cloze": add(col, "Cloze", "Spanish", gaps + " {{c3::still}}", "a capital"),
        "unseen": add(col, "Word", "Spanish", "vivir", "", "no meaning yet"),
        "basic": add(col, "Basic", "Other", "otter", 'nutria <img src="plain.png">'),
        "overdue": add(col, "Basic", "Other", "mole", "topo"),
        "suspended": add(col, "Basic", "Other", "badger", "tejón"),
        "fresh": add(col, "Basic", "Other", "stoat", "armiño"),
    }
    cards = {name: list(note.card_ids()) for name, note in notes.items()}
    study_long_ago(col, [card for name in notes if name not in ("unseen", "fresh") for card in cards[name]])

    # Its third card is now empty, and has a history.
    notes["cloze"]["Text"] = gaps
    col.update_note(notes["cloze"])
    col.set_user_flag_for_cards(3, cards["pictured"][:1])
    col.sched.suspend_cards(cards["suspended"])
    lend(col, "Cram", cards["lent"][:1])
    lend(col, "Spanish::Drill", cards["overdue"])
    return {name: {"id": note.id, "cards": cards[name]} for name, note in notes.items()}


def add_decks(col):
    for name in ["Spanish::Verbs", "Reverse", "Other", "Empty::Too"]:
        col.decks.id(name)
    spanish = col.decks.by_name("Spanish")
    spanish.update(desc="Since <b>2019</b>", conf=col.decks.add_config_returning_id("Gentle"), newLimit=5)
    col.decks.save(spanish)


def add_word_type(col):
    word = col.models.new("Word")
    for name in ["Word", "Meaning", "Notes"]:
        col.models.add_field(word, {**col.models.new_field(name), "font": "Georgia", "rtl": name == "Notes"})
    ask = {"qfmt": '{{Word}} <img src="_Logo.png">', "afmt": "{{Meaning}} {{Notes}}"}
    reverse = {"qfmt": "{{Meaning}}", "afmt": "{{Word}}", "did": col.decks.id("Reverse")}
    for name, template in [("Ask", ask), ("Reverse", reverse)]:
        col.models.add_template(word, {**col.models.new_template(name), **template})
    col.models.add(word)


def add(col, note_type, deck, *fields):
    note = col.new_note(col.models.by_name(note_type))
    note.fields = list(fields)
    note.tags = ["old", "old::child"]
    col.add_note(note, col.decks.id(deck))
    return note


def study_long_ago(col, cards):
    for card in cards:
        answer(col, card, 4)
    col.db.execute("update revlog set id = id - ?", 30 * DAY_MS)
    col.db.execute("update cards set due = ?, ivl = 27 where type = 2", col.sched.today - 3)
    col.db.execute(
        "update cards set data = json_set(data, '$.lrt', json_extract(data, '$.lrt') - ?) "
        "where data like '%lrt%'",
        30 * DAY_MS // 1000,
    )


def lend(col, name, cards):
    deck = col.sched.get_or_create_filtered_deck(0)
    deck.name = name
    del deck.config.search_terms[1:]
    deck.config.search_terms[0].search = f"cid:{','.join(map(str, cards))}"
    col.sched.add_or_update_filtered_deck(deck)


def add_forgetful_history(col):
    """Enough reviews in the default deck for FSRS to be fitted."""
    start = int(time.time() * 1000) - 90 * DAY_MS
    for n in range(100):
        [card] = add(col, "Basic", "Default", f"fitted {n}", "").card_ids()
        answers = [(0, 1, 0), (0.01, 3, 0), (1, 1 if n % 2 else 3, 1), (4, 3, 1), (20, 1 if n % 3 else 3, 1)]
        rows = [(start + int(day * DAY_MS) + n, card, ease, kind) for day, ease, kind in answers]
        col.db.executemany("insert into revlog values (?, ?, -1, ?, 1, 1, 2500, 900, ?)", rows)
