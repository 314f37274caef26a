import { itWith } from '../../support/anki';
import { cardOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();

describe('createDeck', () => {
  it('creates every level, and says whether the parent was there', async () => {
    const result = await t.call('createDeck', { deckName: 'Maths :: Algebra::Groups' });
    expect(result).toMatchObject({
      success: true,
      created: true,
      deckName: 'Maths::Algebra::Groups',
      parentDeck: 'Maths::Algebra',
      childDeck: 'Groups',
      parentExisted: false,
    });
    expect((await t.anki.call('deckNamesAndIds'))['Maths::Algebra::Groups']).toBe(result.deckId);
  });

  it('reports a deck that exists, in any case, under its stored name', async () => {
    const deckId = await t.anki.call('createDeck', { deck: 'Physics' });
    expect(await t.call('createDeck', { deckName: 'PHYSICS' })).toEqual({
      success: true,
      deckId,
      deckName: 'Physics',
      created: false,
      exists: true,
    });
  });

  it('refuses a blank level', async () => {
    expect(await t.fail('createDeck', { deckName: 'Half::' })).toContain('"Half::" has a blank level');
    expect(await t.anki.call('deckNames')).not.toContain('Half');
  });
});

describe('listDecks', () => {
  it('gives full paths, and counts a subdeck once in the summary', async () => {
    const before = (await t.call('listDecks', { includeStats: true })).summary;
    await seedNote(t.anki, { deck: 'Spanish' });
    await seedNote(t.anki, { deck: 'Spanish::Verbs' });
    await seedNote(t.anki, { deck: 'Spanish::Verbs' });

    const { decks, summary } = await t.call('listDecks', { includeStats: true });
    const stats = (name) => decks.find((deck) => deck.name === name).stats;
    expect(stats('Spanish')).toMatchObject({ new_count: 3, total_cards: 1 });
    expect(stats('Spanish::Verbs')).toMatchObject({ name: 'Spanish::Verbs', new_count: 2, total_cards: 2 });
    expect(summary).toMatchObject({ total_cards: before.total_cards + 3, new_cards: before.new_cards + 3 });
  });

  it('gives only names by default', async () => {
    const names = await t.anki.call('deckNames');
    expect(await t.call('listDecks')).toEqual({
      success: true,
      decks: names.map((name) => ({ name })),
      total: names.length,
    });
  });
});

describe('changeDeck', () => {
  it('creates the deck and counts only the cards that moved', async () => {
    const [a, b] = [await seedNote(t.anki), await seedNote(t.anki)];
    expect(await t.call('changeDeck', { cards: [a.card, a.card], deck: ' Moved::Here ' })).toMatchObject({
      cardsAffected: 1,
      targetDeck: 'Moved::Here',
    });
    expect(await t.call('changeDeck', { cards: [a.card, b.card], deck: 'moved::here' })).toMatchObject({
      cardsAffected: 1,
      message: '1 card already there.',
    });
    expect((await cardOf(t.anki, b.card)).deckName).toBe('Moved::Here');
  });

  it('names an unknown card and changes nothing', async () => {
    const { card } = await seedNote(t.anki);
    expect(await t.fail('changeDeck', { cards: [card, 42], deck: 'Nowhere' })).toContain(
      'No card has the id 42',
    );
    expect((await cardOf(t.anki, card)).deckName).toBe('Default');
    expect(await t.anki.call('deckNames')).not.toContain('Nowhere');
  });

  itWith('filtered decks')('refuses a filtered deck', async () => {
    const { card } = await seedNote(t.anki);
    await t.anki.python('col.decks.new_filtered("Cram")');
    expect(await t.fail('changeDeck', { cards: [card], deck: 'Cram' })).toContain('filtered deck');
    expect((await cardOf(t.anki, card)).deckName).toBe('Default');
  });
});
