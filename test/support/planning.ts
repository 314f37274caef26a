import type { TestAnki } from './anki';

interface Studied {
  deck: string;
  total: number;
  /** Days from today, as Python in which `n` counts the cards from 0. None is due later than its interval allows. */
  due: string;
  /** How many reviews each has had after its first day, as Python. */
  reviews?: string;
  model?: string;
  /** Milliseconds an answer. */
  time?: number;
}

/**
 * Adds `total` notes whose cards have a seeded history, the FSRS memory that Anki works out from it, and an
 * interval to match. Gives the cards' ids.
 */
export const seedStudied = (
  anki: TestAnki,
  { deck, total, due, reviews = 'chance.randint(1, 5)', model = 'Basic', time = 8000 }: Studied,
): Promise<number[]> =>
  anki.python(`
import json, random, time
from anki.collection import AddNoteRequest
chance = random.Random(${total})
requests = []
for n in range(${total}):
    note = col.new_note(col.models.by_name(${JSON.stringify(model)}))
    note.fields = [f"studied {n}", "back"]
    requests.append(AddNoteRequest(note, col.decks.id(${JSON.stringify(deck)})))
col.add_notes(requests)
result = [card for request in requests for card in col.card_ids_of_note(request.note.id)]

def give_history():
    # At this time of day, as Anki's statistics count the seconds since a review and its scheduler whole days.
    now = min(int(time.time()), col.sched.day_cutoff - 600) * 1000
    serial = col.db.scalar("select count() from revlog")
    for n, card in enumerate(result):
        rows, day, gap = [(0, chance.choice([1, 3, 3]), 0, 0), (0, 3, 0, -60), (0, 3, 0, -600)], 0, 2
        for _ in range(${reviews}):
            day += gap
            ease = chance.choices([1, 2, 3, 4], [10, 10, 75, 5])[0]
            rows += [(day, ease, 1, gap)] + [(day, 3, 2, -600)] * (ease == 1)
            gap = 2 if ease == 1 else round(gap * chance.uniform(2, 3))
        def log(last_day):
            col.db.execute("delete from revlog where cid = ?", card)
            col.db.executemany(
                "insert into revlog values (?, ?, -1, ?, 1, ?, 500, ${time}, ?)",
                [(now + (last_day - day + at) * 86400000 + serial + i, card, ease, last, kind) for i, (at, ease, kind, last) in enumerate(rows)],
            )
        log(-1)
        memory = col.compute_memory_state(card)
        interval = max(1, round(memory.stability))
        last_day = min(-1, (${due}) - interval)
        log(last_day)
        serial += len(rows)
        data = {"s": round(memory.stability, 4), "d": round(memory.difficulty, 3), "decay": round(memory.decay, 3), "lrt": (now + last_day * 86400000) // 1000}
        col.db.execute(
            "update cards set type = 2, queue = 2, due = ?, ivl = ?, factor = 2500, reps = ?, data = ? where id = ?",
            col.sched.today + last_day + interval, interval, len(rows), json.dumps(data, separators=(",", ":")), card,
        )
col.db.transact(give_history)`);

/** Anki's date so many days from its today. */
export const ankiDate = (anki: TestAnki, days: number): Promise<string> =>
  anki.python(`import datetime
result = str(datetime.date.fromtimestamp(col.sched.day_cutoff) + datetime.timedelta(${days - 1}))`);

/** The "Future Due" graph of Anki's statistics, from today, with the overdue counted today. */
export const futureDue = (anki: TestAnki, query: string, days: number): Promise<number[]> =>
  anki.python(`
result = [0] * ${days}
for day, cards in col._backend.graphs(search=${JSON.stringify(query)}, days=0).future_due.future_due.items():
    if day < ${days}:
        result[max(0, day)] += cards`);

/** Each card's days from today until it is due at home, with its note and stability. */
export const duesOf = (
  anki: TestAnki,
  query: string,
): Promise<Record<'id' | 'note' | 'due' | 'stability', number>[]> =>
  anki.python(`
cards = [col.get_card(card) for card in sorted(col.find_cards(${JSON.stringify(query)}))]
result = [
    {"id": card.id, "note": card.nid, "due": (card.odue or card.due) - col.sched.today, "stability": card.memory_state and card.memory_state.stability}
    for card in cards
]`);

/** Gives the deck a preset of its own, with these changes in Python to `preset`. */
export const givePreset = (anki: TestAnki, deck: string, changes: string) =>
  anki.python(`
preset = col.decks.add_config(${JSON.stringify(deck)})
${changes}
col.decks.update_config(preset)
col.decks.set_config_id_for_deck_dict(col.decks.get(col.decks.id(${JSON.stringify(deck)})), preset["id"])`);
