import { join } from 'node:path';
import { onOwnActions, onStore, source } from '../../support/anki';
import { root, tempFolder } from '../../support/folders';
import { bluePng } from '../../support/pictures';
import { cardOf, seedNote } from '../../support/seed';
import { startTestServer, type TestServer, useAnki } from '../../support/server';
import { makeDue, setOptions } from '../../support/study';
import { ratingsOf, storeFile } from '../../support/view';

const suite = useAnki();
const view = (request: object, server: TestServer = suite) => server.call('study_view', { request });
const refusal = (request: object, server: TestServer = suite) => server.fail('study_view', { request });

async function withServer(env: Record<string, string>, use: (server: TestServer) => Promise<void>) {
  const server = await startTestServer(env);
  await use(server).finally(() => server.stop());
}

test('without MCP Apps, study gives the first question and its picture, and no answer', async () => {
  await storeFile(suite.anki, 'sea.png', bluePng(20, 20));
  const fields = { Front: 'Which sea? <img src="sea.png">', Back: 'Baltic' };
  const { card } = await seedNote(suite.anki, { deck: 'Seas', fields });
  const result = await suite.raw('study', { deck_name: 'Seas' });
  expect(result.structuredContent).toMatchObject({
    source,
    card: { cardId: card, front: expect.stringContaining('Which sea?') },
    remaining: { new: 1, learning: 0, review: 0 },
  });
  expect(result.content.map((block: any) => block.type)).toEqual(['text', 'image']);
  expect(JSON.stringify(result)).not.toContain('Baltic');
});

test('a rating that is sent twice, even at once, is recorded once', async () => {
  const { card } = await seedNote(suite.anki, { deck: 'Twice' });
  const { question } = await view({ action: 'next', source, deck_name: 'Twice' });
  const rating = { action: 'rate', source, card: question.id, reps: question.reps, grade: 3 };
  const replies = await Promise.all([view(rating), view(rating)]);
  expect(replies.map(({ recorded }) => recorded).sort()).toEqual([false, true]);
  expect(await ratingsOf(suite.anki, card)).toEqual([3]);
});

test("sounds, speech and video take the place of Anki's markers", async () => {
  const cardTemplates = [
    { Front: '{{Word}}{{tts es_ES:Word}}', Back: '{{FrontSide}}<hr id=answer>{{Clips}}' },
  ];
  await suite.anki.call('createModel', {
    modelName: 'Spoken',
    inOrderFields: ['Word', 'Clips'],
    cardTemplates,
  });
  const fields = { Word: 'gato', Clips: '[sound:cat.mp4][sound:cat.mp3]' };
  const { card } = await seedNote(suite.anki, { model: 'Spoken', fields });
  const { side } = await view({ action: 'answer', source, card });
  expect(side.sounds).toEqual([
    { marker: 'q:0', speech: 'gato', language: 'es_ES' },
    { marker: 'a:1', file: 'cat.mp3' },
  ]);
  expect(side.html).toMatch(/data-play="q:0".*<video controls src="cat.mp4">.*data-play="a:1"/s);
});

test('the summary learns when the next card is due, and a lost rating from the log', async () => {
  const { card } = await seedNote(suite.anki, { deck: 'Later' });
  await makeDue(suite.anki, [card], 11);
  expect(await view({ action: 'outlook', source, deck_name: 'Later' })).toEqual({
    nextDue: 'in 11 days',
  });

  await withServer({ TOOLSETS: 'store' }, async (server) => {
    const { card_id } = await server.call('add_card', { front: 'uno', back: 'one' });
    const rating = { action: 'rate', source: 'store', card: card_id, reps: 0 };
    const { changeId } = await view({ ...rating, grade: 3 }, server);
    expect(await view({ ...rating, grade: 1 }, server)).toEqual({ recorded: false, grade: 3, changeId });
    expect(await view({ action: 'outlook', source: 'store' }, server)).toEqual({ nextDue: 'in 10 minutes' });
  });
});

(onOwnActions ? it : it.skip)('undoing a suspension leaves a buried card buried', async () => {
  const { card } = await seedNote(suite.anki);
  await suite.anki.python(`col.sched.bury_cards([${card}])`);
  const { changeId } = await view({ action: 'suspend', source, card, suspended: true });
  await view({ action: 'undo', changeId });
  expect(await cardOf(suite.anki, card)).toMatchObject({ queue: -3 });
});

(onStore ? it.skip : it)('a card in a filtered deck has the sound options of its home deck', async () => {
  await seedNote(suite.anki, { deck: 'Home', fields: { Front: '[sound:a.mp3]', Back: 'b' } });
  await setOptions(suite.anki, 'Home', 'preset["autoplay"] = False');
  await suite.anki.python(`
deck = col.decks.get(col.decks.new_filtered("Lent"))
deck["terms"][0][0] = "deck:Home"
col.decks.save(deck)
col.sched.rebuild_filtered_deck(deck["id"])`);
  const { question } = await view({ action: 'next', source, deck_name: 'Lent' });
  expect(question).toMatchObject({ deck: 'Lent', soundOptions: { isQuiet: true, skipsQuestion: false } });
});

test('bad requests name their cause', async () => {
  if (!onStore)
    expect(await suite.fail('study', { source, q: 'sea' })).toContain('q searches only the built-in store');
  expect(await suite.fail('study', { deck_name: 'Defualt' })).toContain('"Default"');
  expect(await refusal({ action: 'rate', source, card: 1, reps: 0, grade: 5 })).toContain('grade');
});

test('read-only mode refuses flags, and the view undoes only its own ratings', async () => {
  const { card } = await seedNote(suite.anki);
  const { changeId } = await suite.call('changeDeck', { cards: [card], deck: 'Moved' });
  await withServer(
    { ...suite.anki.env, READ_ONLY: 'true', ANKIMCP_HOME: suite.settings.home },
    async (server) => {
      expect(await refusal({ action: 'flag', source, card, flag: 1 }, server)).toContain('--read-only');
      expect(await refusal({ action: 'undo', changeId }, server)).toContain('undo_change');
    },
  );
  expect(await cardOf(suite.anki, card)).toMatchObject({ flags: 0, deckName: 'Moved' });
});

const collections = [expect.objectContaining({ source: 'store' })];

test('a collection that --toolsets leaves out stays out of reach', async () => {
  await withServer({ TOOLSETS: 'store' }, async (server) => {
    expect(await server.fail('study', { source: 'anki' })).toContain('--toolsets');
    expect(await refusal({ action: 'media', source: 'anki', name: 'sea.png', offset: 0 }, server)).toContain(
      '--toolsets',
    );
    expect(await view({ action: 'decks' }, server)).toEqual({ decks: [], problems: [], collections });
  });
  await withServer({ ...suite.anki.env, TOOLSETS: 'anki' }, async (server) => {
    expect(await refusal({ action: 'next', source: 'store' }, server)).toContain('--toolsets');
  });
});

test("with Anki closed, study says so and points to the store's cards", async () => {
  await withServer({}, async (server) => {
    expect(await server.fail('study')).toContain('2055492159');
    await server.call('add_card', { front: 'uno', back: 'one' });
    const { card_id } = await server.call('add_card', { front: 'dos', back: 'two' });
    expect(await server.fail('study')).toContain('call study with source "store"');
    const remaining = { new: 2, learning: 0, review: 0 };
    expect(await server.call('study', { source: 'store' })).toMatchObject({
      source: 'store',
      card: { front: 'uno' },
      remaining,
    });
    expect((await server.call('study', { q: 'dos' })).card).toMatchObject({ cardId: card_id, front: 'dos' });
    expect(await server.fail('study', { source: 'store', deck_name: 'defualt' })).toContain('"Default"');
    expect(await view({ action: 'decks' }, server)).toEqual({
      decks: [
        { scope: { source: 'store' }, remaining },
        { scope: { source: 'store', deck_name: 'Default' }, remaining },
      ],
      ...{ problems: [], ankiAbsence: expect.stringContaining('2055492159'), collections },
    });
  });
  // For someone who has Anki, its absence is a problem.
  await withServer({ ANKI_BASE: tempFolder() }, async (server) => {
    const problems = [expect.stringContaining('2055492159')];
    expect(await view({ action: 'decks' }, server)).toEqual({ decks: [], problems, collections: [] });
  });
});

test('the sample deck imports with all of its cards and files', async () => {
  await suite.anki.call('importPackage', { path: join(root, 'docs', 'sample-deck.apkg') });
  const { decks } = await view({ action: 'decks' });
  expect(decks).toContainEqual({
    scope: { source, deck_name: 'Sample' },
    remaining: { new: 12, learning: 0, review: 0 },
  });
  expect(await suite.anki.call('getMediaFilesNames', { pattern: 'sample-*' })).toHaveLength(3);
});
