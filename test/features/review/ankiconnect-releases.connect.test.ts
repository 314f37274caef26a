import { type Addon, target } from '../../support/anki';
import { cardOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { makeDue, reviewsOf } from '../../support/study';

const withFront = target === 'connect' ? describe : describe.skip;

withFront.each<Addon>(['old', 'oct', 'nov'])('studying through the %s add-on', (addon) => {
  const t = useAnki({ addon });
  afterEach(() => t.anki.front.reset());

  it('goes through the top-level decks, and shows learning cards early only at the end', async () => {
    const { card: art } = await seedNote(t.anki, { deck: 'Art::Modern' });
    const { card: zoo } = await seedNote(t.anki, { deck: 'Zoo' });
    expect(await t.call('next_card')).toMatchObject({ card: { cardId: art }, remaining: { new: 2 } });

    const rate = async (card_id, rating) => (await t.call('rate_card', { card_id, rating, next: true })).next;
    expect(await rate(art, 3)).toMatchObject({ card: { cardId: zoo }, remaining: { new: 1, learning: 1 } });
    expect(await rate(zoo, 4)).toMatchObject({ card: { cardId: art }, remaining: { new: 0, learning: 1 } });
    expect(await rate(art, 3)).toMatchObject({ card: null });
    expect(t.anki.front.requests.flatMap(({ actions }) => actions).join()).not.toContain('gui');
  });

  it('presents a text card in one request', async () => {
    const { card } = await seedNote(t.anki, { tags: ['one'] });
    expect((await t.call('present_card', { card_id: card, show_answer: true })).card.tags).toEqual(['one']);
    expect(t.anki.front.requests).toHaveLength(1);
  });

  it('rates once when the reply is lost', async () => {
    const { card } = await seedNote(t.anki);
    t.anki.front.dropReply('answerCards');
    expect(await t.call('rate_card', { card_id: card, rating: 3 })).toMatchObject({ success: true });
    expect(await reviewsOf(t.anki, card)).toHaveLength(1);
  });
});

withFront('when the add-on falls short', () => {
  const t = useAnki();
  afterEach(() => t.anki.front.reset());

  it('says that the outcome is unknown when a lost rating left no trace', async () => {
    const { card } = await seedNote(t.anki);
    t.anki.front.stub('answerCards', [true]);
    t.anki.front.dropReply('answerCards');
    expect(await t.fail('rate_card', { card_id: card, rating: 3 })).toContain('unknown whether');
    expect(t.anki.front.requests.filter(({ actions }) => actions.includes('answerCards'))).toHaveLength(1);
  });

  it('does not report a rating that Anki declined', async () => {
    const { card } = await seedNote(t.anki);
    t.anki.front.stub('answerCards', [false]);
    expect(await t.fail('rate_card', { card_id: card, rating: 3 })).toContain('did not take the rating');
  });

  it('reports a rating as made when only the next card fails', async () => {
    const { card } = await seedNote(t.anki);
    t.anki.front.hide('getDeckStats');
    expect(await t.call('rate_card', { card_id: card, rating: 3, next: true })).toMatchObject({
      success: true,
      message: expect.stringContaining('call next_card'),
    });
  });

  it.each([
    ['suspend', 'suspend', {}, { queue: -1 }],
    ['forgetCards', 'forgetCards', {}, { type: 0 }],
    ['setDueDate', 'setDueDate', { days: '4!' }, { interval: 4 }],
    ['set_flag', 'setSpecificValueOfCard', { flag: 2 }, { flags: 2 }],
  ])('%s looks at the card when the reply is lost', async (tool, action, args, state) => {
    const { card } = await seedNote(t.anki);
    await makeDue(t.anki, [card]);
    t.anki.front.dropReply(action);
    expect(await t.call(tool, { cards: [card], ...args })).toMatchObject({ success: true });
    expect(await cardOf(t.anki, card)).toMatchObject(state);
  });

  it.each([
    ['suspend', 'suspend', {}],
    ['set_flag', 'setSpecificValueOfCard', { flag: 2 }],
  ])('%s does not count a change that Anki did not make', async (tool, action, args) => {
    const { card } = await seedNote(t.anki);
    t.anki.front.stub(action, false);
    expect(await t.call(tool, { cards: [card], ...args })).toMatchObject({ success: false, cardsChanged: 0 });
  });
});
