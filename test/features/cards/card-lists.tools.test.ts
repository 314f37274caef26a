import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { has, onOwnActions } from '../../support/anki';
import { useAnki } from '../../support/server';
import { makeDue, seedBasic, seedCards, setOptions } from '../../support/study';

const t = useAnki();
const idsOf = ({ cards }) => cards.map(({ cardId }) => cardId);

describe('lists', () => {
  it('get_due_cards keeps to the order and the limit, and gives no answer unasked', async () => {
    const [today, overdue, oldest, fresh] = await seedCards(t.anki, 'Listed::Sub', 4);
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
    expect(idsOf(await t.call('get_due_cards', sub))).toEqual([
      oldest,
      overdue,
      ...(has('sort orders') ? [fresh, today] : [today, fresh]),
    ]);
    expect(await t.call('get_due_cards', { ...sub, limit: '1', offset: 1 })).toMatchObject({
      cards: [{ cardId: overdue, back: 'back' }],
      total: 4,
      message: expect.stringContaining('offset 2'),
    });
  });

  it('get_cards finds each state, and leaves out suspended cards unless asked', async () => {
    const [due, fresh, learning, suspended, buried] = await seedCards(t.anki, 'States', 5);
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
    const [card] = await seedCards(t.anki, deck_name, 1);
    await seedCards(t.anki, other, 1);
    expect(idsOf(await t.call('get_cards', { deck_name, card_state: 'new' }))).toEqual([card]);
    expect(idsOf(await t.call('get_due_cards', { deck_name, include_new: true }))).toEqual([card]);
  });

  it('weak_cards ranks by lapses, in pages, with real ratings only', async () => {
    const cards = await seedCards(t.anki, 'Weak', 4);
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
  it('takes speech for text when it only reads the question aloud', async () => {
    const spoken = (words: string) => `[anki:tts lang=ja_JP]${words}[/anki:tts]`;
    await seedBasic(t.anki, `What do you hear? ${spoken('会議')}`, 'back', 'Aloud');
    await seedBasic(t.anki, `猫 [sound:a.mp3] ${spoken('猫')}`, 'back', 'Aloud');
    const echoed = await seedBasic(
      t.anki,
      `<b>経済</b>は難しい。${spoken('経済は難しい。')}`,
      'back',
      'Aloud',
    );
    expect((await t.call('next_card', { deck_name: 'Aloud', text_only: true })).card.cardId).toBe(echoed);
  });

  it('passes over cards and leaves them due, also for the card after a rating', async () => {
    const deck_name = 'Passing';
    const passed = [
      await seedBasic(t.anki, 'look <img src="a.png">', 'back', deck_name),
      await seedBasic(t.anki, 'listen [sound:a.mp3]', 'back', deck_name),
      await seedBasic(t.anki, 'draw it', '<img src="a.png">', deck_name),
    ];
    const [skipped, plain] = await seedCards(t.anki, deck_name, 2);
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
    await seedCards(t.anki, 'Peeked', 1);
    const state = () => t.anki.python('result = [col.decks.selected(), col.undo_status().undo, col.mod]');
    await t.call('next_card', { deck_name: 'Empty' });
    const before = await state();
    await t.call('next_card', { deck_name: 'Peeked' });
    expect(await state()).toEqual(before);
  });

  it('costs under 150 tokens for a text card', async () => {
    await seedBasic(t.anki, 'What is the capital of Peru?', 'Lima', 'Geography');
    const { content } = await t.raw('next_card', { deck_name: 'Geography' });
    expect(encode(content[0].text).length).toBeLessThan(150);
  });

  it.each(['preset["reviewOrder"] = 3', 'preset["newGatherPriority"] = 2', 'preset["new"]["bury"] = True'])(
    'is exact only on the engine when %s',
    async (change) => {
      await seedCards(t.anki, change, 1);
      await setOptions(t.anki, change, change);
      const { order } = await t.call('next_card', { deck_name: change });
      expect(order).toBe(onOwnActions ? 'exact' : 'approximate');
    },
  );
});
