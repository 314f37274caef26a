import { buildCard, type CardDraft, type Review } from '../../../src/collection/store/card';
import { newSchedule } from '../../../src/collection/store/schedule';
import { overStdio } from '../../support/process';
import { afterTest, onBothDatabases, serve, variablesFor } from '../../support/store';

/** Local time, so many days from 15 June 2026. */
const at = (day: number, hour = 12, minute = 0) => new Date(2026, 5, 15 + day, hour, minute);

const review = (time: Date, rating: Review['rating'] = 3, phase: Review['phase'] = 'review'): Review => ({
  reviewed_at: time.getTime(),
  rating,
  phase,
  interval_seconds: 600,
  stability: 1,
  difficulty: 5,
});

const card = (card_id: number, due: Date, rest: Partial<CardDraft> = {}) =>
  buildCard({ card_id, front: 'q', back: 'a', schedule: newSchedule(due), ...rest }, at(-200));

onBothDatabases('stats', (newPlace) => {
  test('of an empty store', async () => {
    const stats = await (await serve(await newPlace())).call('stats');
    expect(stats).toMatchObject({
      total: 0,
      due_now: 0,
      suspended: 0,
      reviews: 0,
      decks: [],
      retention: null,
      streak: 0,
    });
    expect(stats.forecast.map((day: any) => day.due)).toEqual([0, 0, 0, 0, 0, 0, 0]);
  });

  test('counts, retention and forecast, in all and by deck', async () => {
    const { store } = await serve(await newPlace());
    const cards = [
      card(1, at(-3), {
        reviews: [review(at(-30, 23), 1), review(at(-29, 0)), review(at(-1), 1, 'learning')],
      }),
      card(2, at(0, 23, 59), { deck: 'Art', reviews: [review(at(-2), 1), review(at(0, 9), 2)] }),
      card(3, at(1, 0), { deck: 'Art' }),
      card(4, at(6, 23, 59), { reps: 10 }),
      card(5, at(7, 0)),
      card(6, at(-1), { suspended: true }),
    ];
    for (const each of cards) await store.put(each);

    const forecast = (...counts: number[]) =>
      counts.map((due, day) => ({ date: `2026-06-${15 + day}`, due }));
    const decks = ['Art', 'default'];
    expect(await store.stats(undefined, at(0))).toEqual({
      ...{ total: 6, due_now: 1, suspended: 1, reviews: 15, decks, retention: 0.667, streak: 3 },
      retention_basis: expect.stringMatching(/^2 of 3 reviews/),
      forecast: forecast(2, 1, 0, 0, 0, 0, 1),
    });
    expect(await store.stats('Art', at(0))).toEqual({
      ...{ total: 2, due_now: 0, suspended: 0, reviews: 2, decks, retention: 0.5, streak: 1 },
      retention_basis: expect.stringMatching(/^1 of 2 reviews/),
      forecast: forecast(1, 1, 0, 0, 0, 0, 0),
    });
  });

  test('a long streak lasts until a day is missed, and outlives its cards', async () => {
    const { store } = await serve(await newPlace());
    const reviews = Array.from({ length: 150 }, (_, day) => review(at(day - 149, 23, 59)));
    await store.put(card(1, at(9), { reviews: [review(at(-151)), ...reviews] }));
    await store.delete(1);
    const streakOn = async (time: Date) => (await store.stats(undefined, time)).streak;
    expect([await streakOn(at(0, 23, 59)), await streakOn(at(1)), await streakOn(at(2))]).toEqual([
      150, 150, 0,
    ]);
  });

  test("days are the server's own, far from UTC", async () => {
    const place = await newPlace();
    const hour = 3_600_000;
    const today = new Date(Date.now() + 14 * hour).toISOString().slice(0, 10);
    const midnight = Date.parse(`${today}T00:00+14:00`);
    // A minute apart, and on one UTC date.
    const reviews = [review(new Date(midnight - 60_000)), review(new Date(midnight))];
    await (await serve(place)).store.put(card(1, at(0), { reviews }));

    const server = await overStdio({ env: { ...variablesFor(place), TZ: 'Pacific/Kiritimati' } });
    afterTest(server.stop);
    const stats = await server.call('stats');
    expect([stats.streak, stats.forecast[0].date]).toEqual([2, today]);
  });

  test("the progress page's days are the server's own, in a zone that is 45 minutes off the hour", async () => {
    const place = await newPlace();
    const dateAt = (time: number) => new Date(time + 345 * 60_000).toISOString().slice(0, 10);
    const midnight = Date.parse(`${dateAt(Date.now())}T00:00+05:45`);
    const reviews = [
      review(new Date(midnight - 86_400_001), 1),
      review(new Date(midnight - 2), 1, 'learning'),
      review(new Date(midnight - 1), 1),
      review(new Date(midnight)),
    ];
    await (await serve(place)).store.put(card(1, at(0), { reviews }));

    const server = await overStdio({ env: { ...variablesFor(place), TZ: 'Asia/Kathmandu' } });
    afterTest(server.stop);
    const [start, end] = [dateAt(midnight - 1), dateAt(midnight)];
    expect(
      await server.call('study_view', { request: { action: 'history', source: 'store', days: 2 } }),
    ).toEqual({
      ...{ start, end, reviews: 3, daysStudied: 2, retention: 0.5, streak: 3 },
      days: [
        { date: start, count: 2 },
        { date: end, count: 1 },
      ],
    });
  });
});
