import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onOwnActions } from '../../support/anki';
import { newCollection } from '../../support/collection';
import { root } from '../../support/folders';
import { useAnki } from '../../support/server';

// Due days count from the collection's creation, so a backlog needs an old one.
const t = useAnki({ collection: newCollection('col.crt -= 1000 * 86400') });
const builder = readFileSync(join(root, 'test', 'support', 'random_decks.py'), 'utf8');
const seeds = (count: number) =>
  Array.from({ length: Number(process.env.QUEUE_SEEDS ?? count) }, (_, i) => i + 1);

// The add-on can be exact only under the usual orders. The engine must be under all.
const build = (deck: string, seed: number, notes: number) =>
  t.anki.python(
    `${builder}\nbuild_decks(col, "${deck}", ${seed}, ${notes}, ${onOwnActions ? 'True' : 'False'})`,
  );

/** Anki's own queue. It lives on between calls, as in Anki's reviewer, until another deck is chosen. */
const ankisQueue = (deck: string) =>
  t.anki.python<{ cards: { id: number; due: number; timed: boolean }[]; remaining: object }>(`
deck_id = col.decks.id_for_name("${deck}")
if col.decks.selected() != deck_id:
    col.decks.select(deck_id)
queue = col.sched.get_queued_cards(fetch_limit=9999)
result = {
    "cards": [{"id": c.card.id, "due": c.card.due, "timed": c.card.queue == 1} for c in queue.cards],
    "remaining": {"new": queue.new_count, "learning": queue.learning_count, "review": queue.review_count},
}`);
const leaveDeck = () => t.anki.python('col.decks.select(1)');

describe.each(seeds(4))('random decks, seed %d', (seed) => {
  const name = `Start ${seed}`;
  beforeAll(() => build(name, seed, 300));

  it.each(['', '::a', '::c::z'])("get_due_cards gives Anki's queue for the deck%s", async (suffix) => {
    const deck_name = name + suffix;
    const { cards, total, order } = await t.call('get_due_cards', {
      deck_name,
      include_new: true,
      limit: 200,
    });
    const expected = (await ankisQueue(deck_name)).cards.map(({ id }) => id);
    await leaveDeck();
    expect(cards.map(({ cardId }) => cardId)).toEqual(expected.slice(0, 200));
    expect({ total, order }).toEqual({ total: expected.length, order: 'exact' });
  });
});

it.each(seeds(2))("next_card follows Anki's reviewer through a whole sitting, seed %d", async (seed) => {
  const deck_name = `Sitting ${seed}`;
  await build(deck_name, 100 + seed, 25);
  const ratings = [3, 4, 1, 3, 4, 2, 4];
  let ours = await t.call('next_card', { deck_name });
  let hasTie = false;
  let step = 0;
  for (let anki = await ankisQueue(deck_name); anki.cards.length > 0; anki = await ankisQueue(deck_name)) {
    // Anki keeps no order among learning cards that fall due in the same second.
    const times = anki.cards.filter(({ timed }) => timed).map(({ due }) => due);
    hasTie ||= times.some((due, i) => times.some((other, j) => i < j && Math.abs(due - other) <= 1));
    const [top] = anki.cards;
    const allowed = hasTie && top.timed ? anki.cards.filter(({ timed }) => timed) : [top];

    expect(allowed.map(({ id }) => id)).toContain(ours.card?.cardId);
    expect(ours).toMatchObject({ remaining: anki.remaining, order: 'exact' });
    const rating = ratings[step++ % ratings.length];
    ours = (await t.call('rate_card', { card_id: top.id, rating, next: true, deck_name })).next;
  }
  await leaveDeck();
  expect(step).toBeGreaterThan(0);
  expect(ours.card).toBeNull();
});
