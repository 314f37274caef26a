import { itWith, onOwnActions } from '../../support/anki';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();

/** Adds one note for each row, and writes the row's values into its card. `due` counts days from today. */
const seedCards = (deck, rows) =>
  t.anki.python<number[]>(`
import json
result = []
for row in json.loads(${JSON.stringify(JSON.stringify(rows))}):
    note = col.new_note(col.models.by_name("Basic"))
    note["Front"] = "q"
    col.add_note(note, col.decks.id(${JSON.stringify(deck)}))
    card = note.cards()[0]
    for key, value in row.items():
        setattr(card, key, value + col.sched.today if key == "due" else value)
    col.update_card(card)
    result.append(card.id)`);

const review = (ivl, due, factor = 2500) => ({ type: 2, queue: 2, ivl, due, factor });

/** Logs rows of [days ago, hours into Anki's day, ease, type, last interval]. */
const seedLog = (card, rows) =>
  t.anki.python(`
for ago, hours, ease, kind, last in ${JSON.stringify(rows)}:
    time = int((col.sched.day_cutoff - 86400 * (ago + 1) + hours * 3600) * 1000)
    while col.db.scalar("select 1 from revlog where id = ?", time):
        time += 1
    col.db.execute("insert into revlog values (?, ${card}, -1, ?, 1, ?, 2500, 3000, ?)", time, ease, last, kind)`);

const ankiDate = (ago) =>
  t.anki.python(`import datetime
result = str(datetime.date.fromtimestamp(col.sched.day_cutoff) - datetime.timedelta(${ago + 1}))`);

describe('deckStats', () => {
  it('counts each card in one state, with true intervals, eases and due days', async () => {
    await seedCards('Mixed', [{}, review(1, -3, 1300), review(7, 0), review(400, 29, 3000)]);
    await seedCards('Mixed::Sub', [
      { ...review(30, 1), queue: -1 },
      { ...review(21, 1), queue: -3 },
      { ...review(2, 1), type: 3, queue: 3 },
      review(36500, 30),
    ]);
    const stats = await t.call('deckStats', { deck: 'mixed' });
    expect(stats.states).toEqual({ new: 1, learning: 1, review: 4, suspended: 1, buried: 1 });
    expect(stats.counts).toEqual({ total: 8, new: 1, learning: 0, review: 2, other: 5 });
    expect(stats.intervals).toEqual({
      mean: 36961 / 7,
      median: 21,
      min: 1,
      max: 36500,
      count: 7,
      buckets: { '<7d': 2, '7-21d': 1, '21-90d': 2, '>90d': 2 },
    });
    expect(stats.ease).toMatchObject({
      min: 1.3,
      max: 3,
      buckets: { '<2': 1, '2-2.5': 0, '2.5-3': 5, '>3': 1 },
    });
    expect(stats.forecast).toEqual([2, 1, ...Array(27).fill(0), 1]);
  });

  it('is exact over many distinct values', async () => {
    const rows = Array.from({ length: 300 }, (_, i) => review(((i * 7919) % 5003) + 1, 40, 1300 + i * 7));
    await seedCards('Many', rows);
    const { intervals, ease } = await t.call('deckStats', { deck: 'Many', intervalBuckets: [] });
    const sum = (key) => rows.reduce((total, row) => total + row[key], 0);
    expect(intervals).toMatchObject({ mean: sum('ivl') / 300, buckets: {} });
    expect(ease.mean).toBeCloseTo(sum('factor') / 300_000, 10);
  });

  it('takes a deck name literally', async () => {
    await seedCards('a_b', [{}]);
    await seedCards('aXb', [{}, {}]);
    await seedCards('current', [{}, {}, {}]);
    expect((await t.call('deckStats', { deck: 'a_b' })).counts.total).toBe(1);
    expect((await t.call('deckStats', { deck: 'current' })).counts.total).toBe(3);
  });

  it('gives zeros for an empty deck, and refuses boundaries out of order', async () => {
    await t.anki.call('createDeck', { deck: 'Empty' });
    expect((await t.call('deckStats', { deck: 'Empty' })).ease).toMatchObject({
      mean: 0,
      median: 0,
      max: 0,
      count: 0,
    });
    expect(await t.fail('deckStats', { deck: 'Empty', easeBuckets: [3, 2] })).toContain('ascending');
  });
});

it('collection_stats counts subdecks once, and in their parents too', async () => {
  await seedCards('Tree', [{}]);
  await seedCards('Tree::Leaf', [{}, review(5, 0)]);
  const stats = await t.call('collection_stats');
  expect(stats.counts.total).toBe(await t.anki.python('result = col.card_count()'));
  expect(stats.counts.new).toBe(
    await t.anki.python('result = sum(d.new_count for d in col.sched.deck_due_tree().children)'),
  );
  expect(stats.per_deck).toContainEqual({ deck: 'Tree', total: 3, new: 2, learning: 0, review: 1, other: 0 });
});

describe('review_stats', () => {
  it('suggests the deck that was meant, and creates none', async () => {
    await t.anki.call('createDeck', { deck: 'Biology' });
    expect(await t.fail('review_stats', { deck: 'Biolgy', start_date: '2026-01-01' })).toContain(
      'Did you mean "Biology"?',
    );
    expect(await t.anki.call('deckNames')).not.toContain('Biolgy');
  });

  it.each([
    [{ start_date: '2026-02-30' }, 'must be a date'],
    [{ start_date: '2026-02-02', end_date: '2026-02-01' }, 'is after end_date'],
  ])('refuses %j', async (args, reason) => {
    expect(await t.fail('review_stats', args)).toContain(reason);
  });

  itWith('filtered decks')(
    "counts answers once, on Anki's day, in subdecks and filtered decks, without manual changes",
    async () => {
      await t.anki.python(
        'prefs = col.get_preferences(); prefs.scheduling.rollover = 7; col.set_preferences(prefs)',
      );
      const [own, lent] = await seedCards('Log::Sub', [review(30, 0), review(30, 0)]);
      await seedLog(own, [
        [3, 23.5, 3, 1, 30],
        [2, 0.5, 1, 1, 5],
        [2, 23.5, 3, 2, -600],
        [2, 5, 0, 4, 1],
        [0, 0, 4, 0, 0],
      ]);
      await seedLog(lent, [
        [1, 12, 2, 1, 25],
        [9, 12, 3, 1, 25],
      ]);
      await seedLog((await seedNote(t.anki)).card, [[1, 3, 3, 1, 2]]);
      await t.anki.python(`
deck = col.sched.get_or_create_filtered_deck(0)
del deck.config.search_terms[1:]
deck.config.search_terms[0].search = "cid:${lent}"
col.sched.add_or_update_filtered_deck(deck)`);

      const days = await Promise.all([3, 2, 1, 0].map(ankiDate));
      const stats = await t.call('review_stats', { deck: 'Log', start_date: await ankiDate(5) });
      expect(stats.period.end).toBe(days[3]);
      expect(stats.reviews_by_day).toEqual([1, 2, 1, 1].map((count, i) => ({ date: days[i], count })));
      expect(stats.summary).toMatchObject({
        total_reviews: 5,
        streak: 4,
        max_day: { date: days[1] },
        min_day: { date: days[0] },
      });
      expect(stats.retention).toEqual({ overall: 0.8, by_rating: { again: 1, hard: 1, good: 2, easy: 1 } });
      expect(stats.true_retention).toMatchObject({
        passed: 2,
        failed: 1,
        young: { rate: 0 },
        mature: { rate: 1 },
      });

      const all = await t.call('review_stats', { start_date: days[1], end_date: days[2] });
      expect(all).toMatchObject({ deck: 'All Decks', summary: { total_reviews: 4 } });
      expect(all.message).toBe('The streak reaches start_date, so it may be longer.');
    },
  );

  it("counts deleted cards' reviews for the whole collection as Anki does, or says that it cannot", async () => {
    const [gone, kept] = [await seedNote(t.anki, { deck: 'Old' }), await seedNote(t.anki, { deck: 'Old' })];
    await seedLog(gone.card, [
      [41, 9, 3, 1, 30],
      [40, 9, 1, 1, 30],
    ]);
    await seedLog(kept.card, [[40, 9, 3, 1, 30]]);
    await t.anki.call('deleteNotes', { notes: [gone.note] });
    const inAnki = (search) =>
      t.anki.python(`
days = col._backend.graphs(search="${search}", days=365).reviews.count
result = sum(days[-ago].young + days[-ago].mature for ago in (40, 41) if -ago in days)`);
    expect([await inAnki(''), await inAnki('deck:Old')]).toEqual([3, 1]);

    const period = { start_date: await ankiDate(45), end_date: await ankiDate(35) };
    const ofDeck = await t.call('review_stats', { ...period, deck: 'Old' });
    expect([ofDeck.summary.total_reviews, ofDeck.message]).toEqual([1, undefined]);
    const all = await t.call('review_stats', period);
    expect([all.summary.total_reviews, all.message]).toEqual(
      onOwnActions ? [3, undefined] : [1, expect.stringContaining('history on 2 days')],
    );
  });

  it("agrees with the true retention on Anki's statistics screen", async () => {
    const [card] = await seedCards('Screen', [review(30, 0)]);
    await seedLog(
      card,
      Array.from({ length: 60 }, (_, i) => [
        (i % 20) + 1,
        9,
        (i % 7) % 5,
        i % 4,
        [-600, -90000, 0, 3, 40][i % 5],
      ]),
    );
    const month = await t.anki.python(`
month = col._backend.graphs(search="deck:Screen", days=365).true_retention.month
result = [month.young_passed, month.young_failed, month.mature_passed, month.mature_failed]`);
    const { young, mature } = (
      await t.call('review_stats', { deck: 'Screen', start_date: await ankiDate(29) })
    ).true_retention;
    expect([young.passed, young.failed, mature.passed, mature.failed]).toEqual(month);
    expect(Math.min(...month)).toBeGreaterThan(0);
  });
});
