import { setTimeout as sleep } from 'node:timers/promises';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { occlusionField } from '../../src/cards/occlusion';
import { target } from '../support/anki';
import { bluePng, colourAt, COLOURS, decoded } from '../support/pictures';
import { cardOf, seedNote } from '../support/seed';
import { useAnki } from '../support/server';
import { imagesOf, makeDue, reviewsOf, setOptions } from '../support/study';

const t = useAnki();
const onEngine = target === 'engine' ? it : it.skip;

const seedCards = async (deck: string, count: number) => {
  const cards: number[] = [];
  while (cards.length < count) cards.push((await seedNote(t.anki, { deck })).card);
  return cards;
};
const seedBasic = async (Front: string, Back = 'back', deck = 'Default') =>
  (await seedNote(t.anki, { deck, fields: { Front, Back } })).card;
const store = (filename: string, bytes: Buffer) =>
  t.anki.call('storeMediaFile', { filename, data: bytes.toString('base64') });
const idsOf = ({ cards }) => cards.map(({ cardId }) => cardId);

describe('present_card', () => {
  it("follows each card's own template", async () => {
    const { note, cards } = await seedNote(t.anki, {
      model: 'Basic (and reversed card)',
      fields: { Front: 'gato', Back: 'feline' },
      tags: ['animal'],
    });
    expect((await t.call('present_card', { card_id: cards[1] })).card).toEqual({
      cardId: cards[1],
      noteId: note,
      front: 'feline',
      deckName: 'Default',
      modelName: 'Basic (and reversed card)',
      tags: ['animal'],
      currentInterval: 0,
      easeFactor: 2500,
      reviews: 0,
      lapses: 0,
      cardType: 'new',
    });
    const { card } = await t.call('present_card', { card_id: cards[1], show_answer: 'true' });
    expect(card).toMatchObject({ back: 'gato', nextIntervals: { again: '<1m', good: '<10m' } });
  });

  it('keeps the answer of a cloze out of the whole reply', async () => {
    const { card } = await seedNote(t.anki, {
      model: 'Cloze',
      fields: { Text: '{{c1::Lima [sound:Lima.mp3]}} is in {{c2::Peru}} \\(x^2\\)' },
    });
    const result = await t.raw('present_card', { card_id: card, typed_answer: '' });
    expect(result.structuredContent.card.front).toBe('[...] is in Peru \\(x^2\\)');
    expect(JSON.stringify(result)).not.toContain('Lima');
    expect((await t.call('present_card', { card_id: card, show_answer: true })).card.audio).toEqual([
      'Lima.mp3',
    ]);
  });

  it('names the audio of each side, and speech', async () => {
    await t.anki.call('createModel', {
      modelName: 'Listening',
      inOrderFields: ['Word', 'Slow', 'Unused', 'Sentence'],
      cardTemplates: [
        {
          Front: '{{#Unused}}{{Sentence}}{{/Unused}}{{Slow}}{{tts en_US:Word}}',
          Back: '{{FrontSide}}<hr id=answer>{{Sentence}}',
        },
      ],
    });
    const fields = { Word: '<b>cat</b>', Slow: '[sound:a&amp;b.mp3]', Sentence: '[sound:long.mp3]' };
    const { card } = await seedNote(t.anki, { model: 'Listening', fields });
    const audio = async (show_answer) =>
      (await t.call('present_card', { card_id: card, show_answer })).card.audio;
    expect(await audio(false)).toEqual(['a&b.mp3', 'speech en_US: cat']);
    expect(await audio(true)).toEqual(['a&b.mp3', 'speech en_US: cat', 'long.mp3']);
  });

  it.each([
    ['Lima', true],
    ['lima', false],
    ['Limá', false],
  ])('judges the typed answer %s as Anki does', async (typed, correct) => {
    const fields = { Front: `Capital, typed ${typed}`, Back: '<b>Lima</b>' };
    const { card } = await seedNote(t.anki, { model: 'Basic (type in the answer)', fields });
    const result = await t.call('present_card', { card_id: card, typed_answer: typed });
    expect(result).toMatchObject({ card: { back: 'Lima' }, typedAnswer: { correct, expected: 'Lima' } });
    const ankis = await t.anki.python(`result = col.compare_answer("<b>Lima</b>", "${typed}")`);
    expect(ankis.includes('typearrow')).toBe(!correct);
  });

  it("sends the question's pictures scaled, and the answer's only with the answer", async () => {
    await store('wide map.png', bluePng(2048, 64));
    await store('solution.png', bluePng(8, 8));
    const card_id = await seedBasic('<img src="wide%20map.png">', '<img src="solution.png">');
    const widths = async (show_answer) =>
      imagesOf(await t.raw('present_card', { card_id, show_answer })).map((image) => decoded(image).width);
    expect(await widths(false)).toEqual([1024]);
    expect(await widths(true)).toEqual([8, 1024]);
  });

  it('masks an occlusion until the answer', async () => {
    await store('body.png', bluePng(200, 100));
    const boxes = [0.1, 0.6].map((left) => ({ left, top: 0.2, width: 0.3, height: 0.6 }));
    const fields = { Occlusion: occlusionField(boxes), Image: '<img src="body.png">' };
    const { card } = await seedNote(t.anki, { model: 'Image Occlusion', fields });
    const colours = async (show_answer) =>
      imagesOf(await t.raw('present_card', { card_id: card, show_answer })).map((image) =>
        [0.25, 0.75].map((x) => colourAt(image, x, 0.5)),
      );
    expect(await colours(false)).toEqual([[COLOURS.asked, COLOURS.other]]);
    expect(await colours(true)).toEqual([[COLOURS.blue, COLOURS.other]]);
  });

  it('masks a card of Image Occlusion Enhanced, and sends nothing when its masks are missing', async () => {
    await store('organ.png', bluePng(100, 100));
    await store(
      'q.svg',
      Buffer.from('<svg width="100" height="100"><rect class="qshape" width="50" height="99"/></svg>'),
    );
    const show = async (masks: string) => {
      const html = `<div id="io-overlay"><img src="${masks}"></div><div id="io-original"><img src="organ.png"></div>`;
      return imagesOf(await t.raw('present_card', { card_id: await seedBasic(html) }));
    };
    expect((await show('q.svg')).map((image) => colourAt(image, 0.2, 0.5))).toEqual([COLOURS.asked]);
    expect(await show('gone.svg')).toEqual([]);
  });

  it.each([
    ['gone.png', 'missing'],
    ['../collection.anki2', 'missing'],
    ['https://pictures.invalid/a.png', 'on the web'],
    ['data:image/png;base64,aGVsbG8=', 'damaged'],
  ])('says why the picture %s is not sent', async (src, reason) => {
    const result = await t.raw('present_card', { card_id: await seedBasic(`What? <img src="${src}">`) });
    expect(result.structuredContent.card).toMatchObject({
      front: 'What? [image]',
      warning: expect.stringContaining(reason),
    });
    expect(imagesOf(result)).toEqual([]);
  });

  it("gives Anki's own words for a card whose template no longer fits", async () => {
    const { note, card } = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::gap}}' } });
    await t.anki.call('updateNoteFields', { note: { id: note, fields: { Text: 'no gap' } } });
    expect((await t.call('present_card', { card_id: card })).card.front).toContain('No cloze 1 found');
  });

  it('names an unknown id', async () => {
    expect(await t.fail('present_card', { card_id: 404 })).toContain('No card has the id 404');
  });
});

describe('lists', () => {
  it('get_due_cards keeps to the order and the limit, and gives no answer unasked', async () => {
    const [today, overdue, oldest, fresh] = await seedCards('Listed::Sub', 4);
    await Promise.all([today, overdue, oldest].map((card, days) => makeDue(t.anki, [card], -days)));
    await setOptions(t.anki, 'Listed', 'preset["rev"]["perDay"] = 2');

    const limited = await t.call('get_due_cards', { deck_name: 'listed' });
    expect(idsOf(limited)).toEqual([oldest, overdue]);
    expect(limited).toMatchObject({
      total: 2,
      returned: 2,
      message: expect.stringContaining('1 due review'),
    });
    expect(limited.cards[0]).toMatchObject({ deckName: 'Listed::Sub', interval: 10, factor: 2300 });
    expect(JSON.stringify(limited.cards)).not.toContain('back');

    const sub = { deck_name: 'Listed::Sub', include_new: true, include_answer: true };
    expect(idsOf(await t.call('get_due_cards', sub))).toEqual([oldest, overdue, fresh, today]);
    expect(await t.call('get_due_cards', { ...sub, limit: '1', offset: 1 })).toMatchObject({
      cards: [{ cardId: overdue, back: 'back' }],
      total: 4,
      message: expect.stringContaining('offset 2'),
    });
  });

  it('get_cards finds each state, and leaves out suspended cards unless asked', async () => {
    const [due, fresh, learning, suspended, buried] = await seedCards('States', 5);
    await makeDue(t.anki, [due, buried]);
    await t.anki.call('answerCards', { answers: [{ cardId: learning, ease: 1 }] });
    await t.anki.python(`col.sched.suspend_cards([${suspended}]); col.sched.bury_cards([${buried}])`);
    const expected = {
      due: [due, learning],
      new: [fresh],
      learning: [learning],
      suspended: [suspended],
      buried: [buried],
    };
    for (const [card_state, ids] of Object.entries(expected)) {
      expect(idsOf(await t.call('get_cards', { deck_name: 'States', card_state }))).toEqual(ids);
    }
    expect(idsOf(await t.call('get_due_cards', { deck_name: 'States', include_learning: false }))).toEqual([
      due,
    ]);
  });

  it.each(['get_due_cards', 'get_cards', 'next_card', 'weak_cards'])('%s creates no deck', async (tool) => {
    await t.anki.call('createDeck', { deck: 'Biology' });
    expect(await t.fail(tool, { deck_name: 'Biolgy' })).toContain('Did you mean "Biology"?');
    expect(await t.anki.call('deckNames')).not.toContain('Biolgy');
  });

  it.each([
    ['a_b', 'aXb'],
    ['c*', 'cd'],
    ['filtered', 'current'],
  ])('takes the deck name %s literally', async (deck_name, other) => {
    const [card] = await seedCards(deck_name, 1);
    await seedCards(other, 1);
    expect(idsOf(await t.call('get_cards', { deck_name, card_state: 'new' }))).toEqual([card]);
    expect(idsOf(await t.call('get_due_cards', { deck_name, include_new: true }))).toEqual([card]);
  });

  it('weak_cards ranks by lapses, in pages, with real ratings only', async () => {
    const cards = await seedCards('Weak', 4);
    await makeDue(t.anki, cards);
    await t.anki.python(`
for card, lapses in zip(map(col.get_card, ${JSON.stringify(cards)}), [2, 40, 0, 3]):
    card.lapses = lapses
    col.update_card(card)`);
    for (const rating of [1, 3]) await t.call('rate_card', { card_id: cards[1], rating });
    await t.anki.call('setDueDate', { cards: [cards[1]], days: '3' });
    await t.anki.call('suspend', { cards: [cards[1]] });

    const first = await t.call('weak_cards', { deck_name: 'Weak', limit: 2 });
    expect(first).toMatchObject({
      total: 3,
      cards: [
        { cardId: cards[1], back: 'back', lapses: 41, recentRatings: [1, 3], suspended: true },
        { lapses: 3 },
      ],
    });
    expect(idsOf(await t.call('weak_cards', { deck_name: 'Weak', offset: 2 }))).toEqual([cards[0]]);
  });
});

describe('next_card', () => {
  it('passes over cards and leaves them due, also for the card after a rating', async () => {
    const deck_name = 'Passing';
    const passed = [
      await seedBasic('look <img src="a.png">', 'back', deck_name),
      await seedBasic('listen [sound:a.mp3]', 'back', deck_name),
      await seedBasic('draw it', '<img src="a.png">', deck_name),
    ];
    const [skipped, plain] = await seedCards(deck_name, 2);
    const first = await t.call('next_card', { deck_name, text_only: true, skip: [skipped] });
    expect(first).toMatchObject({ card: { cardId: plain }, remaining: { new: 5 }, order: 'exact' });

    const { next } = await t.call('rate_card', { card_id: plain, rating: 4, next: true });
    expect(next).toMatchObject({
      card: null,
      remaining: { new: 4 },
      message: expect.stringContaining('passed over'),
    });
    expect((await t.call('next_card', { deck_name })).card.cardId).toBe(passed[0]);
  });

  it('says so when a deck is empty', async () => {
    await t.anki.call('createDeck', { deck: 'Empty' });
    expect(await t.call('next_card', { deck_name: 'Empty' })).toMatchObject({
      card: null,
      remaining: { new: 0, learning: 0, review: 0 },
      message: 'Nothing more is due for now.',
    });
  });

  it("changes neither Anki's current deck nor its undo history", async () => {
    await seedCards('Peeked', 1);
    const state = () => t.anki.python('result = [col.decks.selected(), col.undo_status().undo, col.mod]');
    await t.call('next_card', { deck_name: 'Empty' });
    const before = await state();
    await t.call('next_card', { deck_name: 'Peeked' });
    expect(await state()).toEqual(before);
  });

  it('costs under 150 tokens for a text card', async () => {
    await seedBasic('What is the capital of Peru?', 'Lima', 'Geography');
    const { content } = await t.raw('next_card', { deck_name: 'Geography' });
    expect(encode(content[0].text).length).toBeLessThan(150);
  });

  it.each(['preset["reviewOrder"] = 3', 'preset["newGatherPriority"] = 2', 'preset["new"]["bury"] = True'])(
    'is exact only on the engine when %s',
    async (change) => {
      await seedCards(change, 1);
      await setOptions(t.anki, change, change);
      const { order } = await t.call('next_card', { deck_name: change });
      expect(order).toBe(target === 'engine' ? 'exact' : 'approximate');
    },
  );
});

describe('rate_card', () => {
  it('records one review, for a card that is not at the top of the queue too', async () => {
    const [, second] = await seedCards('Opened', 2);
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

  onEngine('keeps to Easy Days, and gives the interval that it promised', async () => {
    const cards = await seedCards('Weekends', 3);
    await makeDue(t.anki, cards);
    // Anki takes any day that has no reviews yet, so each day within reach gets one.
    for (const [day, card] of (await seedCards('Weekends', 16)).entries())
      await makeDue(t.anki, [card], 16 + day);
    await setOptions(t.anki, 'Weekends', 'preset["easyDaysPercentages"] = [0, 0, 0, 0, 0, 1, 1]');
    for (const card_id of cards) {
      const { card } = await t.call('present_card', { card_id, show_answer: true });
      const { interval } = (await t.call('rate_card', { card_id, rating: 3 })).nextReview;
      expect(card.nextIntervals.good).toBe(`${interval}d`);
      const dayStart = await t.anki.python(`result = col.sched.day_cutoff + (${interval} - 1) * 86400`);
      expect(new Date(dayStart * 1000).toDateString()).toMatch(/^(Sat|Sun)/);
    }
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
    const [card] = await seedCards('Remembered', 1);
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
    const [a, b, buried] = await seedCards('Default', 3);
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

  it('setDueDate moves a card, and overwrites its interval only with "!"', async () => {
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
    const [a, b] = await seedCards('Default', 2);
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
