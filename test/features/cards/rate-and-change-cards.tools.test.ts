import { setTimeout as sleep } from 'node:timers/promises';
import { itWith, onOwnActions, target } from '../../support/anki';
import { cardOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { makeDue, reviewsOf, seedCards, setOptions } from '../../support/study';

const t = useAnki();
const onEngine = onOwnActions ? it : it.skip;

describe('rate_card', () => {
  it('records one review, for a card that is not at the top of the queue too', async () => {
    const [, second] = await seedCards(t.anki, 'Opened', 2);
    if (target !== 'desktop')
      await t.anki.python('col.decks.select(col.decks.id("Opened")); col.sched.counts()');
    else await t.anki.call('guiDeckOverview', { name: 'Opened' });

    const result = await t.call('rate_card', { card_id: second, rating: 4 });
    const { interval, due, factor } = await cardOf(t.anki, second);
    expect(result).toMatchObject({
      ratingDescription: 'Easy',
      nextReview: { interval, due, factor, dueIn: `${interval}d` },
    });
    expect(await reviewsOf(t.anki, second)).toMatchObject([{ ease: 4 }]);
  });

  it.each([
    ['suspended', 'col.sched.suspend_cards'],
    ['buried', 'col.sched.bury_cards'],
  ])('refuses a %s card', async (reason, setAside) => {
    const { card } = await seedNote(t.anki);
    await t.anki.python(`${setAside}([${card}])`);
    expect(await t.fail('rate_card', { card_id: card, rating: 3 })).toContain(`${card} is ${reason}`);
    expect((await cardOf(t.anki, card)).queue).toBeLessThan(0);
    expect(await reviewsOf(t.anki, card)).toEqual([]);
  });

  it.each([
    [{ card_id: 404 }, '404'],
    [{ rating: 5 }, 'rating'],
    [{ rating: 2.5 }, 'rating'],
    [{ next: true, deck_name: 'Nowhere' }, 'Nowhere'],
  ])('refuses %j', async (args, named) => {
    const { card } = await seedNote(t.anki);
    expect(await t.fail('rate_card', { card_id: card, rating: 3, ...args })).toContain(named);
    expect(await reviewsOf(t.anki, card)).toEqual([]);
  });

  (onOwnActions ? itWith('Easy Days') : it.skip)(
    'keeps to Easy Days, and gives the interval that it promised',
    async () => {
      const cards = await seedCards(t.anki, 'Weekends', 3);
      await makeDue(t.anki, cards);
      // Anki takes any day that has no reviews yet, so each day within reach gets one.
      for (const [day, card] of (await seedCards(t.anki, 'Weekends', 16)).entries())
        await makeDue(t.anki, [card], 16 + day);
      await setOptions(t.anki, 'Weekends', 'preset["easyDaysPercentages"] = [0, 0, 0, 0, 0, 1, 1]');
      for (const card_id of cards) {
        const { card } = await t.call('present_card', { card_id, show_answer: true });
        const { interval } = (await t.call('rate_card', { card_id, rating: 3 })).nextReview;
        expect(card.nextIntervals.good).toBe(`${interval}d`);
        const dayStart = await t.anki.python(`result = col.sched.day_cutoff + (${interval} - 1) * 86400`);
        expect(new Date(dayStart * 1000).toDateString()).toMatch(/^(Sat|Sun)/);
      }
    },
  );

  onEngine.each(['get_due_cards', 'get_cards'])('times the cards of %s, one after another', async (tool) => {
    const cards = [
      (await seedNote(t.anki, { deck: tool })).card,
      (await seedNote(t.anki, { deck: tool })).card,
    ];
    await makeDue(t.anki, cards);
    const started = Date.now();
    await t.call(tool, { deck_name: tool });
    const times: number[] = [];
    for (const card_id of cards) {
      await sleep(150);
      await t.call('present_card', { card_id, show_answer: true });
      await t.call('rate_card', { card_id, rating: 3 });
      times.push((await reviewsOf(t.anki, card_id))[0].time);
    }
    expect(Math.min(...times)).toBeGreaterThanOrEqual(140);
    expect(times[0]! + times[1]!).toBeLessThanOrEqual(Date.now() - started);
  });

  onEngine('logs the time from the question to the rating', async () => {
    const { card } = await seedNote(t.anki);
    await t.call('present_card', { card_id: card });
    await sleep(300);
    await t.call('present_card', { card_id: card, show_answer: true });
    await t.call('rate_card', { card_id: card, rating: 3 });
    expect((await reviewsOf(t.anki, card))[0].time).toBeGreaterThanOrEqual(290);
  });

  onEngine("shows FSRS's stability and recall probability", async () => {
    const [card] = await seedCards(t.anki, 'Remembered', 1);
    await makeDue(t.anki, [card]);
    await t.anki.python(`
import time
from anki.cards import FSRSMemoryState
card = col.get_card(${card})
card.memory_state = FSRSMemoryState(stability=10, difficulty=5)
card.last_review_time = int(time.time()) - 10 * 86400
col.update_card(card)`);
    // Stability is the number of days after which recall has fallen to 90%.
    const memory = { stabilityDays: 10, recallProbability: 0.9 };
    expect((await t.call('next_card', { deck_name: 'Remembered' })).card).toMatchObject(memory);
    expect((await t.call('get_cards', { deck_name: 'Remembered' })).cards).toMatchObject([memory]);
  });
});

describe('changing cards', () => {
  it('suspend, unsuspend and areSuspended say what changed, and leave a buried card buried', async () => {
    const [a, b, buried] = await seedCards(t.anki, 'Default', 3);
    await t.anki.python(`col.sched.suspend_cards([${a}]); col.sched.bury_cards([${buried}])`);
    expect(await t.call('suspend', { cards: [a, b, b] })).toMatchObject({
      success: true,
      cardsRequested: 2,
      cardsChanged: 1,
      alreadySuspended: [a],
      cards: [a, b].map((cardId) => ({ cardId, suspended: true })),
    });
    expect(await t.call('unsuspend', { cards: [b, buried] })).toMatchObject({
      cardsChanged: 1,
      alreadyUnsuspended: [buried],
    });
    expect((await cardOf(t.anki, buried)).queue).toBe(-3);
    expect(await t.call('areSuspended', { cards: [a, 404, b, a] })).toMatchObject({
      cards: [true, null, false, true].map((suspended) => ({ suspended })),
      total: 4,
      suspendedCount: 2,
      unsuspendedCount: 1,
      missingCount: 1,
    });
  });

  it('forgetCards makes a card new and reports what it was', async () => {
    const { card } = await seedNote(t.anki);
    await makeDue(t.anki, [card]);
    expect(await t.call('forgetCards', { cards: [card, card] })).toMatchObject({
      cardsAffected: 1,
      reset: [{ cardId: card, previousState: 'review', previousIntervalDays: 10, reps: 3, lapses: 0 }],
    });
    expect(await cardOf(t.anki, card)).toMatchObject({ type: 0, queue: 0, interval: 0 });
  });

  itWith('SM-2')('setDueDate moves a card, and overwrites its interval only with "!"', async () => {
    const { card } = await seedNote(t.anki);
    await makeDue(t.anki, [card]);
    await t.anki.call('suspend', { cards: [card] });
    const today = await t.anki.python('result = col.sched.today');
    expect(await t.call('setDueDate', { cards: [card, card], days: 3 })).toMatchObject({
      intervalOverwritten: false,
      scheduled: [{ cardId: card, intervalDays: 10, due: today + 3 }],
      message: 'This also unsuspended 1 card.',
    });
    expect(await t.call('setDueDate', { cards: [card], days: ' 5-5! ' })).toMatchObject({
      days: '5-5!',
      intervalOverwritten: true,
    });
    expect(await cardOf(t.anki, card)).toMatchObject({ interval: 5, due: today + 5 });
  });

  it.each(['-1', '7-3', 'tomorrow', '', '1.5', '99999999999'])('setDueDate refuses days %j', async (days) => {
    const { card } = await seedNote(t.anki);
    expect(await t.fail('setDueDate', { cards: [card], days })).toContain(`days cannot be "${days}"`);
    expect((await cardOf(t.anki, card)).type).toBe(0);
  });

  it('set_flag sets and clears flags', async () => {
    const [a, b] = await seedCards(t.anki, 'Default', 2);
    await t.call('set_flag', { cards: [a], flag: 4 });
    expect(await t.call('set_flag', { cards: [a, b], flag: 4 })).toMatchObject({
      cardsChanged: 1,
      unchanged: [a],
    });
    expect((await t.call('present_card', { card_id: b })).card.flag).toBe(4);
    await t.call('set_flag', { cards: [a], flag: 0 });
    expect(await t.anki.call('findCards', { query: 'flag:4' })).toEqual([b]);
    expect(await t.fail('set_flag', { cards: [a], flag: 8 })).toContain('flag');
  });

  it.each([
    ['suspend', {}],
    ['unsuspend', {}],
    ['forgetCards', {}],
    ['setDueDate', { days: '9' }],
    ['set_flag', { flag: 1 }],
  ])('%s changes nothing when one id is unknown', async (tool, args) => {
    const { card } = await seedNote(t.anki);
    await makeDue(t.anki, [card]);
    if (tool === 'unsuspend') await t.anki.call('suspend', { cards: [card] });
    const before = await cardOf(t.anki, card);
    expect(await t.fail(tool, { cards: [card, 404], ...args })).toContain('No card has the id 404');
    expect(await cardOf(t.anki, card)).toEqual(before);
  });
});

describe('read-only mode', () => {
  const readOnly = useAnki({ env: { READ_ONLY: 'true' } });

  it('allows studying and refuses rescheduling', async () => {
    const { card } = await seedNote(readOnly.anki);
    await readOnly.call('rate_card', { card_id: card, rating: 4 });
    await readOnly.call('suspend', { cards: [card] });
    expect(await readOnly.fail('forgetCards', { cards: [card] })).toContain('--read-only');
    expect(await readOnly.fail('setDueDate', { cards: [card], days: '1' })).toContain('--read-only');
    expect(await cardOf(readOnly.anki, card)).toMatchObject({ type: 2, queue: -1 });
  });
});
