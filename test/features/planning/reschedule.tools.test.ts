import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countBy, meanBy, omit, sum, uniq } from 'es-toolkit';
import { beyondRewrite, itWith } from '../../support/anki';
import { collectionState, lendToFilteredDeck, study, turnOnFsrs } from '../../support/history';
import { seedMany } from '../../support/managing';
import { ankiDate, duesOf, futureDue, seedStudied } from '../../support/planning';
import { cardOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { tokensOf } from '../../support/tokens';

const t = useAnki();
const day = (days: number) => ankiDate(t.anki, days);
const reschedule = (args: object) => t.call('reschedule_cards', args);
const undo = ({ changeId }, more = {}) => t.call('undo_change', { change_id: changeId, ...more });
const stability = (cards) => meanBy(cards, (card: any) => card.stability);

/** All but the due dates, with every row of the review log. */
async function restOfCollection() {
  const state = await collectionState(t.anki);
  const log = await t.anki.python('result = col.db.all("select * from revlog order by id")');
  return { ...state, cards: state.cards.map((card) => omit(card, ['due'])), log };
}

beforeAll(() => turnOnFsrs(t.anki));

(beyondRewrite ? it : it.skip)('says that the rewritten AnkiConnect cannot', async () => {
  expect(await t.fail('reschedule_cards', { query: 'deck:*', goal: 'spread', days: 3 })).toContain(
    'ankimcp setup anki',
  );
});

(beyondRewrite ? describe.skip : describe)('reschedule_cards', () => {
  it('takes a backlog, a week away and an exam from question to plan, and three undos restore every date', async () => {
    const [deck, query] = ['Biology', 'deck:Biology'];
    await seedStudied(t.anki, {
      deck,
      total: 450,
      due: '-chance.randint(1, 30)',
      model: 'Basic (and reversed card)',
    });
    await seedStudied(t.anki, {
      deck,
      total: 300,
      due: 'chance.randint(1, 60)',
      reviews: 'chance.randint(3, 5)',
    });
    await seedMany(t.anki, { deck, total: 60 });
    const [before, rest] = [await collectionState(t.anki), await restOfCollection()];
    const backlog = (await duesOf(t.anki, `${query} prop:due<0`)).map(({ id }) => id);
    expect(backlog).toHaveLength(900);
    expect((await t.call('forecast_workload', { query })).due_now).toBeGreaterThanOrEqual(900);

    async function apply(goal: object) {
      const rehearsed = await reschedule({ query, ...goal, dry_run: true });
      expect(await futureDue(t.anki, query, rehearsed.due_before.length)).toEqual(rehearsed.due_before);
      const done = await reschedule({ query, ...goal });
      expect(omit(done, ['changeId'])).toEqual(omit(rehearsed, ['dryRun']));
      expect(await futureDue(t.anki, query, done.due_after.length)).toEqual(done.due_after);
      expect(tokensOf(done)).toBeLessThan(600);
      const dues = await duesOf(t.anki, `${query} -is:new`);
      expect(uniq(dues.map(({ note, due }) => `${note} ${due}`))).toHaveLength(dues.length);
      return done;
    }

    const spread = await apply({ goal: 'spread', days: 10, max_per_day: 110 });
    expect(Math.max(...spread.due_after)).toBeLessThanOrEqual(
      Math.min(110, Math.min(...spread.due_after) + 1),
    );
    const caughtUp = await duesOf(t.anki, `cid:${backlog}`);
    const dueOn = (days: number) => caughtUp.filter(({ due }) => due === days);
    expect(stability(dueOn(0))).toBeLessThan(stability(dueOn(9)) / 5);

    const away = await apply({ goal: 'break', from: await day(3), to: await day(9), max_per_day: 150 });
    expect(away.due_after.slice(3, 10)).toEqual([0, 0, 0, 0, 0, 0, 0]);
    expect(Math.max(...away.due_after)).toBeLessThanOrEqual(150);
    const { periods } = await t.call('forecast_workload', { query, days: 11 });
    expect(periods.map(({ minutes }) => minutes > 0).join()).toMatch(/^(true,){3}(false,){7}true$/);

    const exam = await apply({ goal: 'exam', date: await day(12) });
    expect(exam.due_after.slice(3, 10)).toEqual([0, 0, 0, 0, 0, 0, 0]);
    expect(exam.recall_after).toBeGreaterThan(exam.recall_before);
    // Five of the twelve days are left for them.
    expect(exam.new_per_day_needed).toBe(12);

    expect(await restOfCollection()).toEqual(rest);
    for (const change of [exam, away, spread]) expect((await undo(change)).warning).toBeUndefined();
    expect([await collectionState(t.anki), await restOfCollection()]).toEqual([before, rest]);
    expect((await t.call('forecast_workload', { query, days: 11 })).periods[5].minutes).toBeGreaterThan(0);
    // AnkiConnect moves one card at a time, and this moves several thousand.
  }, 300_000);

  itWith('filtered decks')(
    'moves only review cards at home, counts the rest of their deck, and keeps a buried card buried',
    async () => {
      const cards = await seedStudied(t.anki, { deck: 'Mixed', total: 10, due: '-5' });
      const [suspended, buried, lent, learning] = cards;
      await seedStudied(t.anki, { deck: 'Mixed', total: 4, due: '1', reviews: '5' });
      await lendToFilteredDeck(t.anki, 'Cram', [lent]);
      await t.anki.python(`
import time
col.sched.suspend_cards([${suspended}])
col.sched.bury_cards([${buried}])
col.db.execute("update cards set type = 3, queue = 1, left = 1, due = ? where id = ${learning}", int(time.time()))`);
      const [before, rest] = [await collectionState(t.anki), await restOfCollection()];
      const stayed = await duesOf(t.anki, `cid:${[suspended, lent, learning]}`);

      const done = await reschedule({ query: `cid:${cards}`, goal: 'spread', days: 3 });
      expect(done).toMatchObject({ matched: 10, moved: 7, due_before: [9, 4, 0], due_after: [5, 4, 4] });
      expect(done.message).toMatch(/1 card in filtered decks.*1 learning card/);
      expect(await duesOf(t.anki, `cid:${[suspended, lent, learning]}`)).toEqual(stayed);
      expect((await duesOf(t.anki, `cid:${buried}`))[0].due).toBeGreaterThan(0);
      expect(await restOfCollection()).toEqual(rest);
      await undo(done);
      expect(await collectionState(t.anki)).toEqual(before);
    },
  );

  itWith('filtered decks')(
    'undoes the dates of cards suspended or lent since, and leaves a card that was studied',
    async () => {
      const [studied, suspended, lent] = await seedStudied(t.anki, { deck: 'Later', total: 6, due: '-4' });
      const done = await reschedule({ query: 'deck:Later', goal: 'spread', days: 3 });
      await study(t.anki, [studied]);
      await t.anki.call('suspend', { cards: [suspended] });
      await lendToFilteredDeck(t.anki, 'Borrower', [lent]);
      const [{ due }] = await duesOf(t.anki, `cid:${studied}`);

      expect(await t.fail('undo_change', { change_id: done.changeId })).toMatch(
        `card ${studied} has changed since`,
      );
      await undo(done, { skip_changed: true });
      expect((await duesOf(t.anki, 'deck:Later')).map((card) => card.due)).toEqual([due, -4, -4, -4, -4, -4]);
      expect(await t.anki.call('findCards', { query: 'deck:Borrower' })).toEqual([lent]);
    },
  );

  it('says when max_per_day cannot be kept', async () => {
    const query = 'deck:Tight';
    await seedStudied(t.anki, { deck: 'Tight', total: 30, due: '-3' });
    const before = await collectionState(t.anki);
    expect(await t.fail('reschedule_cards', { query, goal: 'spread', days: 4, max_per_day: 5 })).toMatch(
      /max_per_day 5 cannot be kept, as 30 cards do not fit in 4 days.*max_per_day of 8/,
    );
    expect(await collectionState(t.anki)).toEqual(before);

    // A break has all the days after it.
    const away = await reschedule({
      query,
      goal: 'break',
      from: await day(0),
      to: await day(1),
      max_per_day: 10,
    });
    expect(away.due_after).toEqual([0, 0, 10, 10, 10]);
    const corrected = await reschedule({ query, goal: 'break', from: await day(1), to: await day(2) });
    expect(corrected.due_after.slice(0, 3)).toEqual([10, 0, 0]);
    expect(corrected.message).toContain(`This replaces the break from ${await day(0)} to ${await day(1)}.`);
  });

  it('brings forward the cards weakest on the day of an exam, and counts those that find no room', async () => {
    const query = 'deck:Exam';
    await seedStudied(t.anki, { deck: 'Exam', total: 40, due: '7 if n % 2 else 9999', reviews: '5' });
    const before = await duesOf(t.anki, `${query} prop:due>=6`);
    const done = await reschedule({ query, goal: 'exam', date: await day(6), max_per_day: 3 });
    expect(done.due_after.slice(0, 6)).toEqual(done.due_before.slice(0, 6).map((due) => Math.max(due, 3)));
    expect(done.message).toMatch(
      /max_per_day cannot be kept on \d days?, because of cards that this plan does not move/,
    );
    expect(done.message).toMatch(
      `${done.left_out} cards at risk cannot be brought forward within max_per_day 3`,
    );
    const after = await duesOf(t.anki, `cid:${before.map(({ id }) => id)}`);
    const moved = before.filter(({ due }, i) => after[i].due !== due);
    expect(moved).toHaveLength(done.moved);
    // Those due in 7 days are near the end of their interval, and the others were reviewed yesterday.
    expect(countBy(moved, ({ due }) => due)[7]).toBeGreaterThan(done.moved / 2);
    expect(sum(done.due_after) - sum(done.due_before)).toBe(done.moved);
  });

  it('keeps free a break that format 1 recorded, and leaves a newer file untouched', async () => {
    await seedStudied(t.anki, { deck: 'Away', total: 9, due: '-1' });
    const decks = [(await t.anki.call('deckNamesAndIds')).Away];
    const breaks = [{ from: await day(1), to: await day(1), decks }];
    const path = join(t.settings.home, 'breaks.json');
    const request = { query: 'deck:Away', goal: 'spread', days: 4, dry_run: true };
    writeFileSync(
      path,
      JSON.stringify({ version: 1, collections: { [await t.collection.identify()]: breaks } }),
    );
    expect((await reschedule(request)).due_after).toEqual([3, 0, 3, 3]);

    writeFileSync(path, '{"version":2}');
    expect(await t.fail('reschedule_cards', request)).toContain('newer ankimcp');
    expect(readFileSync(path, 'utf8')).toBe('{"version":2}');
    rmSync(path);
  });

  it('answers bad input plainly', async () => {
    const [yesterday, today, later] = [await day(-1), await day(0), await day(5)];
    const fail = (args: object) => t.fail('reschedule_cards', { query: 'deck:*', ...args });
    expect(await fail({ goal: 'exam', date: yesterday })).toBe(
      `date ${yesterday} is in the past. Today is ${today}.`,
    );
    expect(await fail({ goal: 'break', from: yesterday, to: later })).toMatch(/from .* is in the past/);
    expect(await fail({ goal: 'break', from: later, to: today })).toMatch(/ends .* before it starts/);
    expect(await fail({ goal: 'break', from: later })).toMatch(/takes from and to, and to is missing/);
    expect(await fail({ goal: 'spread', days: 3, date: later })).toMatch(/date is for another goal/);
    expect(await fail({ goal: 'spread', days: 3, max_per_day: 0 })).toMatch(/from 1 to 9999/);
    expect(await fail({ goal: 'spread', days: 3, query: ' ' })).toMatch(/query is blank/);

    await seedMany(t.anki, { deck: 'Unseen', total: 11 });
    const unseen = await reschedule({ query: 'deck:Unseen', goal: 'exam', date: later });
    expect(unseen).toMatchObject({ moved: 0, new_per_day_needed: 3, recall_after: null });
    expect([unseen.changeId, unseen.message]).toEqual([
      undefined,
      expect.stringMatching(/no history to plan by/),
    ]);
    expect((await reschedule({ query: 'deck:Unsen', goal: 'spread', days: 3 })).message).toMatch(
      /Did you mean "Unseen"/,
    );
  });

  itWith('filtered decks').each([
    { deck: 'Early', due: 80, ease: 2500, exam: 30 },
    { deck: 'Early and hard', due: 80, ease: 1300, exam: 30 },
    { deck: 'Late', due: -60, ease: 2500 },
  ])('with FSRS off, Good on a moved card gives what Anki gives on that day: $deck', async (given) => {
    const { card } = await seedNote(t.anki, { deck: given.deck });
    const dueIn = (days: number, more = '') =>
      t.anki.python(
        `card = col.get_card(${card}); card.due = col.sched.today + ${days}; ${more}col.update_card(card)`,
      );
    const good = () =>
      t.anki.python(`
good = col._backend.get_scheduling_states(${card}).good
result = (good.normal if good.HasField("normal") else good.filtered.rescheduling.original_state).review.scheduled_days`);
    // Anki's options screen takes every card's memory as it turns FSRS off.
    await t.anki.python(`col.set_config("fsrs", False); col.db.execute("update cards set data = '{}'")`);
    await dueIn(given.due, `card.type = card.queue = 2; card.ivl = 100; card.factor = ${given.ease}; `);
    const [before, { due }] = [await collectionState(t.anki), await cardOf(t.anki, card)];

    const goal = given.exam ? { goal: 'exam', date: await day(given.exam) } : { goal: 'spread', days: 1 };
    const plan = await reschedule({ query: `cid:${card}`, ...goal });
    expect(plan.moved).toBe(1);
    const wait = given.due + (await cardOf(t.anki, card)).due - due;
    await dueIn(0);
    const planned = await good();
    await dueIn(wait);
    await undo(plan);
    expect(await collectionState(t.anki)).toEqual(before);

    // Anki itself reviews a card early only in a filtered deck.
    await dueIn(given.due - wait);
    await lendToFilteredDeck(t.anki, `${given.deck} review`, [card]);
    // Anki blurs an interval by a few percent.
    expect(Math.abs(planned / (await good()) - 1)).toBeLessThan(0.1);
  });
});
