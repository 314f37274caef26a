import { collectionState } from '../../support/history';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { makeDue, reviewsOf, seedBasic, seedCards } from '../../support/study';

const t = useAnki();

describe('practice', () => {
  it('asks every match, brings a miss back after three others, and records nothing', async () => {
    const cards = await seedCards(t.anki, 'Drill', 7);
    await makeDue(t.anki, cards.slice(0, 3), 30);
    await t.anki.call('suspend', { cards: cards.slice(6) });
    const before = await collectionState(t.anki);

    let next = await t.call('next_card', { query: 'deck:Drill', practice: true });
    expect(next).toMatchObject({ practice: true, remaining: { learning: 0, review: 6 } });
    const asked: number[] = [];
    while (next.card) {
      const rating = asked.push(next.card.cardId) === 1 ? 1 : 3;
      const rated = await t.call('rate_card', { card_id: asked.at(-1), rating, practice: true, next: true });
      expect(rated.changeId).toBeUndefined();
      next = rated.next;
    }
    expect(asked[4]).toBe(asked[0]);
    expect(asked.toSpliced(4, 1).sort()).toEqual(cards.slice(0, 6));
    expect(next.message).toContain('6 cards asked, 1 missed');
    expect(await collectionState(t.anki)).toEqual(before);
    expect((await t.call('list_changes')).changes).toEqual([]);
    expect((await t.call('next_card', { query: 'deck:Drill', practice: true })).remaining.review).toBe(6);
  });

  it('stays practice when the rating leaves the argument out, and ends when told to', async () => {
    const [card_id] = await seedCards(t.anki, 'Forgetful', 1);
    await t.call('next_card', { deck_name: 'Forgetful', practice: true });
    expect(await t.call('rate_card', { card_id, rating: 1, next: true })).toMatchObject({
      practice: true,
      message: expect.stringContaining('nothing was recorded'),
      next: { card: { cardId: card_id }, remaining: { learning: 1 } },
    });
    expect(await reviewsOf(t.anki, card_id)).toEqual([]);

    await t.call('rate_card', { card_id, rating: 3, practice: false });
    await t.call('next_card', { deck_name: 'Forgetful', practice: true });
    await t.call('next_card', { deck_name: 'Forgetful' });
    await t.call('rate_card', { card_id, rating: 4 });
    expect((await reviewsOf(t.anki, card_id)).map(({ ease }) => ease)).toEqual([3, 4]);
  });

  it('stays practice when a rating is corrected, during the round and after it', async () => {
    const cards = await seedCards(t.anki, 'Corrected', 2);
    await makeDue(t.anki, cards);
    const before = await collectionState(t.anki);
    const rate = (card_id: number, rating: number, more = {}) =>
      t.call('rate_card', { card_id, rating, next: true, ...more });

    const first = (await t.call('next_card', { deck_name: 'Corrected', practice: true })).card.cardId;
    const second = (await rate(first, 1, { practice: true })).next.card.cardId;
    expect(await rate(first, 3)).toMatchObject({ practice: true, next: { remaining: { learning: 0 } } });
    expect((await rate(second, 3)).next.message).toContain('2 cards asked, 0 missed');
    expect((await rate(second, 1, { next: false })).practice).toBe(true);
    expect(await collectionState(t.anki)).toEqual(before);

    await t.call('get_due_cards', { deck_name: 'Corrected' });
    await rate(second, 3);
    expect(await reviewsOf(t.anki, second)).toHaveLength(1);
  });

  it('stays practice for a card that next_card never asked', async () => {
    const [card_id] = await seedCards(t.anki, 'Unasked', 1);
    await t.call('rate_card', { card_id, rating: 3, practice: true });
    await t.call('rate_card', { card_id, rating: 1 });
    expect(await reviewsOf(t.anki, card_id)).toEqual([]);
  });

  it('says why there is no card', async () => {
    const { card } = await seedNote(t.anki, { tags: ['shelved'] });
    const message = async (input: object) => (await t.call('next_card', input)).message;
    await t.anki.call('suspend', { cards: [card] });
    expect(await message({ query: 'tag:shelved' })).toContain('practice');
    expect(await message({ query: 'tag:shelved', practice: true })).toContain('add is:suspended');
    for (const practice of [false, true])
      expect(await message({ query: 'tag:shelvd', practice })).toContain('Did you mean "shelved"');
    const asked = await t.call('next_card', { query: 'tag:shelved is:suspended', practice: true });
    expect(asked.card.cardId).toBe(card);
    expect(await t.fail('rate_card', { card_id: 5, rating: 3, practice: true })).toContain('5');
  });

  it('opens on store cards that are not due', async () => {
    const { card_id } = await t.call('add_card', { front: 'uno', back: 'one' });
    await t.call('grade_card', { card_id, rating: 'easy' });
    expect((await t.call('study', { q: 'uno' })).card).toBeNull();
    expect(await t.call('study', { q: 'uno', practice: true })).toMatchObject({
      practice: true,
      card: { cardId: card_id },
    });
  });
});

it('include_answer makes a card one call, and only the call that asks gets an answer', async () => {
  for (const number of [1, 2, 3]) await seedBasic(t.anki, `question ${number}`, `answer ${number}`, 'Voice');
  const { card } = await t.call('next_card', { deck_name: 'Voice', include_answer: true });
  expect(card).toMatchObject({ front: 'question 1', back: 'answer 1', nextIntervals: expect.any(Object) });

  const rating = { rating: 4, next: true };
  const { next } = await t.call('rate_card', { card_id: card.cardId, ...rating, include_answer: true });
  expect(next.card).toMatchObject({ front: 'question 2', back: 'answer 2' });
  const last = await t.call('rate_card', { card_id: next.card.cardId, ...rating });
  expect(last.next.card.front).toBe('question 3');
  expect(JSON.stringify(last)).not.toContain('answer 3');
});
