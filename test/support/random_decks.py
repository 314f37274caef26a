"""Builds a random tree of decks in `col`. The queue tests run this text inside Anki."""

import random
import time

from anki.collection import AddNoteRequest


def build_decks(col, root, seed, notes, other_orders=False):
    """With `other_orders`, the presets also use burying and orders that only the engine can follow."""
    chance = random.Random(seed)
    names = [root + suffix for suffix in ("", "::a", "::a::x", "::a::y", "::B", "::c", "::c::z")]
    deck_ids = [col.decks.id(name) for name in names]
    for deck_id in deck_ids:
        _set_options(col, deck_id, chance, other_orders)

    note_type = col.models.by_name("Basic (and reversed card)")
    homes = chance.sample(deck_ids, chance.randint(2, len(deck_ids)))
    requests = []
    for number in range(notes):
        note = col.new_note(note_type)
        note.fields = [f"{root} {number}", "back"]
        requests.append(AddNoteRequest(note, chance.choice(homes)))
    col.add_notes(requests)

    backlog = chance.choice([1, 5, 700])
    cards = [col.get_card(card_id) for card_id in sorted(col.find_cards(f'"deck:{root}"'))]
    for number, card in enumerate(cards):
        _schedule(card, chance, col.sched.today - chance.randrange(-1, backlog), number)
    col.update_cards(cards)

    if chance.random() < 0.4:
        filtered = col.sched.get_or_create_filtered_deck(0)
        filtered.name = chance.choice([f"{root}::filtered", f"{root} filtered"])
        filtered.allow_empty = True
        del filtered.config.search_terms[1:]
        filtered.config.search_terms[0].search = f'"deck:{root}" -is:learn'
        filtered.config.search_terms[0].limit = 8
        col.sched.add_or_update_filtered_deck(filtered)


def _set_options(col, deck_id, chance, other_orders):
    preset = col.decks.add_config(str(deck_id))
    preset["new"]["perDay"] = chance.choice([0, 3, 8, 20, 20])
    preset["new"]["delays"] = [8, 14]
    preset["rev"]["perDay"] = chance.choice([4, 15, 40, 200, 200])
    preset["newMix"] = chance.choice([0, 0, 0, 1, 2])
    preset["interdayLearningMix"] = chance.choice([0, 0, 1, 2])
    preset["newSortOrder"] = chance.randrange(5 if other_orders else 2)
    if other_orders:
        preset["reviewOrder"] = chance.randrange(7)
        preset["newGatherPriority"] = chance.randrange(6)
        preset["new"]["bury"] = preset["rev"]["bury"] = chance.random() < 0.5
    col.decks.update_config(preset)
    deck = col.decks.get(deck_id)
    deck["conf"] = preset["id"]
    if chance.random() < 0.2:
        deck["newLimit"] = chance.randrange(6)
    col.decks.save(deck)


def _schedule(card, chance, day, number):
    kind = chance.choices(["new", "review", "day learning", "learning"], [45, 45, 7, 3])[0]
    if kind == "review":
        card.type, card.queue, card.due, card.ivl = 2, 2, day, chance.randint(1, 90)
    elif kind == "day learning":
        card.type, card.queue, card.due, card.ivl, card.left = 3, 3, day, 1, 1
    elif kind == "learning":
        card.type, card.queue, card.due, card.left = 1, 1, int(time.time()) - 9000 + number * 5, 1
    if kind != "new":
        card.factor, card.reps = chance.randrange(1300, 3000, 50), 3
    if chance.random() < 0.06:
        card.queue = chance.choice([-1, -3])
