import { itWith, onOwnActions, onStore } from '../../support/anki';
import { collectionState, lendToFilteredDeck, watchSchema } from '../../support/history';
import { seedMany, writeThenUndo } from '../../support/managing';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const isAnkiConnect = !onOwnActions;
const options = (deck_name: string) => t.call('deck_options', { deck_name });
const offered = async (deck: string) => (await t.call('deckStats', { deck })).counts.new;
const deck_name = 'Spanish';
const usualReviews = onStore ? 9999 : 200;

beforeAll(async () => {
  for (const deck of ['Spanish', 'French']) await seedMany(t.anki, { deck, total: 45 });
});

it('reads the options, and who shares them', async () => {
  expect(await options('spanish')).toMatchObject({
    ...{
      preset: 'Default',
      shared_with: ['Default', 'French'],
      new_per_day: 20,
      reviews_per_day: usualReviews,
    },
    ...{
      learning_steps: '1m 10m',
      relearning_steps: '10m',
      desired_retention: 0.9,
      max_interval: 36_500,
      bury_siblings: false,
    },
  });
});

it('changes one deck and no other, without forcing a one-way sync', async () => {
  const isOneWay = await watchSchema(t.anki);
  const values = {
    new_per_day: 30,
    learning_steps: '30s 2h 1d',
    relearning_steps: '',
    desired_retention: 0.85,
    max_interval: 900,
    bury_siblings: true,
  };
  const french = await options('French');
  await writeThenUndo(t, 'set_deck_options', { deck_name, ...values }, async ({ changes }) => {
    expect(changes).toMatchObject({
      new_per_day: { before: 20, after: 30 },
      preset: { before: 'Default', after: 'Spanish' },
    });
    expect(await options(deck_name)).toMatchObject({ ...values, shared_with: [] });
    expect(await options('French')).toEqual({ ...french, shared_with: ['Default'] });
    expect([await offered(deck_name), await offered('French')]).toEqual([30, 20]);
  });
  expect(await isOneWay()).toBe(false);
});

it('changes a whole preset when asked, and names the other decks', () =>
  writeThenUndo(t, 'set_deck_options', { deck_name, new_per_day: 5, scope: 'preset' }, async (result) => {
    expect([result.also_changed, await offered('French')]).toEqual([['Default', 'French'], 5]);
  }));

it("doubles today's limit alone, where the link can", async () => {
  const args = { deck_name, new_per_day: 40, reviews_per_day: 400, scope: 'today' };
  if (isAnkiConnect) return expect(await t.fail('set_deck_options', args)).toContain('ankimcp setup anki');
  await writeThenUndo(t, 'set_deck_options', args, async () => {
    expect([await offered(deck_name), await offered('French')]).toEqual([40, 20]);
    expect(await options(deck_name)).toMatchObject({
      preset: 'Default',
      reviews_per_day: 400,
      message: expect.stringContaining(`usually ${usualReviews}`),
    });
  });
});

it('names a subdeck whose lower limit holds the new one back', async () => {
  await seedNote(t.anki, { deck: 'Medicine::Heart' });
  const plan = (new_per_day: number) =>
    t.call('set_deck_options', { deck_name: 'Medicine', new_per_day, dry_run: true });
  expect((await plan(32)).message).toContain('"Medicine::Heart" gives at most 20');
  expect((await plan(10)).message).not.toContain('at most');
  await t.anki.call('deleteDecks', { decks: ['Medicine'], cardsToo: true });
});

it('switches to another preset, and changeDeck says when cards leave one', async () => {
  const { preset } = await t.call('set_deck_options', { deck_name: 'French', max_interval: 100 });
  await writeThenUndo(t, 'set_deck_options', { deck_name, preset }, ({ changes }) =>
    expect(changes.max_interval).toEqual({ before: 36_500, after: 100 }),
  );
  expect(
    (await t.call('changeDeck', { query: 'deck:French', deck: 'Fresh', dry_run: true })).message,
  ).toContain('not "French"');
});

it.each([
  [{ new_per_day: 10_000 }, '0 to 9999'],
  [{ reviews_per_day: -1 }, '0 to 9999'],
  [{ desired_retention: 90 }, '0.7 to 0.99'],
  [{ max_interval: 0 }, '1 to 36500'],
  [{ learning_steps: '1m soon' }, '1s to 36500d'],
  [{ learning_steps: '1m', scope: 'today' }, 'for today'],
  [{ preset: 'Defalt' }, '"Default"'],
  [{}, 'at least one'],
])('refuses %j', async (args, reason) => {
  const before = await collectionState(t.anki);
  expect(await t.fail('set_deck_options', { deck_name, ...args })).toContain(reason);
  expect(await collectionState(t.anki)).toEqual(before);
});

itWith('filtered decks')('says that a filtered deck has none', async () => {
  await lendToFilteredDeck(t.anki, 'Cram', (await seedNote(t.anki)).cards);
  expect(await t.fail('deck_options', { deck_name: 'Cram' })).toContain('filtered deck');
});
