"""What the person does meanwhile: in Anki as its own windows do, and in the store as another server does."""

import json
import time
from pathlib import Path

from anki.collection import Collection

TYPED = " ‹typed {}›"
AGAIN = 1


def answer(col, card_id, ease):
    card = col.get_card(card_id)
    card.start_timer()
    col.sched.answerCard(card, ease)


def edits(col, store, aim):
    for note in map(col.get_note, aim["notes"]):
        note.fields = [text + TYPED.format(i) for i, text in enumerate(note.fields)]
        col.update_note(note)
    for card in aim["stored"]:
        typed = [TYPED.format(0), TYPED.format(1)]
        store.execute(
            "update cards set front = front || ?, back = back || ? where card_id = ?", [*typed, card]
        )


def rates(col, store, aim):
    for card in aim["cards"]:
        # Suspended and buried cards are not asked.
        if col.get_card(card).queue >= 0:
            answer(col, card, AGAIN)
    for card in aim["stored"]:
        grade(store, card)


def adds(col, store, aim):
    """A studied note in each deck, with the type, the tags and the pictures that the call deals with."""
    for deck in aim["decks"]:
        note = col.new_note(col.models.by_name(aim["type"]))
        note.fields = [f"mine in {deck}{TYPED.format(i)}" for i in range(len(note.fields))]
        note.fields[0] += " {{c1::gap}}" if note.note_type()["type"] else ""
        note.fields[-1] += "".join(f'<img src="{name}">' for name in aim["media"])
        note.tags = aim["tags"]
        col.add_note(note, col.decks.id_for_name(deck))
        answer(col, note.card_ids()[0], AGAIN)
    for like in aim["stored"][:1]:
        card = store.execute("select max(card_id) + 1 from cards").fetchone()[0]
        store.execute(
            "insert into cards (card_id, front, back, deck, fsrs, due, created) "
            "select ?, ?, 'mine', deck, json_set(fsrs, '$.card_id', ?), due, created "
            "from cards where card_id = ?",
            [card, f"mine{TYPED.format(0)}", card, like],
        )
        grade(store, card)


def grade(store, card):
    [[fsrs]] = store.execute("select fsrs from cards where card_id = ?", [card])
    now = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime())
    lapsed = {"state": 3, "step": 0, "stability": 0.5, "difficulty": 9, "due": now, "last_review": now}
    schedule = json.dumps({**json.loads(fsrs), **lapsed})
    store.execute(
        "update cards set fsrs = ?, due = ?, reps = reps + 1 where card_id = ?", [schedule, now, card]
    )
    store.execute(
        "insert or replace into ankimcp_log values (?2, ?1, ?3, -600, 1, 900, 0, 1)",
        [card, int(time.time() * 1000), AGAIN],
    )


def rate_on_phone(col, auth, folder, card):
    """Gives the collection to the sync server and from there to a phone, which rates a card and syncs."""
    phone = Collection(str(Path(folder) / "phone.anki2"))
    for device in (col, phone):
        device.close_for_full_sync()
        device.full_upload_or_download(auth=auth, server_usn=None, upload=device is col)
        device.reopen(after_full_sync=True)
    answer(phone, card, AGAIN)
    phone.sync_collection(auth, False)
    phone.close()
