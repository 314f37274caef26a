import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { AnkiSigns } from '../../../src/collection';
import { ConnectLink } from '../../../src/collection/anki/links/connect/connect-link';
import { NoAnkiError } from '../../../src/errors';
import { startAnki } from '../../support/anki';
import { tempFolder } from '../../support/folders';
import { startTestServer, type TestServer } from '../../support/server';
import { afterTest } from '../../support/store';

const NOTE = { deckName: 'Default', modelName: 'Basic', fields: { Front: 'uno', Back: 'one' } };

let mockAnkiFolder = '';
jest.mock('../../../src/config/user-folders', () => ({
  ...jest.requireActual('../../../src/config/user-folders'),
  ankiFolders: () => [mockAnkiFolder],
}));

/** One with no setting for Anki. No test may try AnkiConnect's usual address, so nothing answers there. */
async function newComputer(env = {}) {
  mockAnkiFolder = join(tempFolder(), 'Anki2');
  jest.spyOn(AnkiSigns.prototype, 'isListening').mockResolvedValue(false);
  jest.spyOn(ConnectLink.prototype, 'send').mockRejectedValue(new NoAnkiError('Anki cannot be reached.'));
  afterTest(jest.restoreAllMocks);
  const server = await startTestServer({ ANKI_BASE: undefined, ANKI_CONNECT_URL: undefined, ...env });
  afterTest(server.stop);
  return server;
}

describe('with no sign of Anki', () => {
  it('the cards go to the store, and only the first result says so', async () => {
    const { raw, rows } = await newComputer();
    expect(JSON.stringify(await raw('addNote', NOTE))).toContain('no sign of Anki');
    expect(await rows.find()).toMatchObject([{ front: 'uno', back: 'one' }]);
    const next = await raw('next_card');
    expect([next.structuredContent.card.front, JSON.stringify(next).includes('Anki')]).toEqual([
      'uno',
      false,
    ]);
  });

  it('what the store lacks is refused by name in one wording, and nothing speaks of an add-on', async () => {
    const { call, fail } = await newComputer();
    const refusals = {
      'the tool "sync"': await fail('sync'),
      'the tool "guiDeckBrowser"': await fail('guiDeckBrowser'),
      'the tool "filtered_deck"': await fail('filtered_deck', { deck_name: 'Cram', query: 'is:due' }),
      'the tool "addModelField"': await fail('addModelField', { modelName: 'Basic', fieldName: 'More' }),
      'the search term "re:"': await fail('findNotes', { query: 'a or -(re:b)' }),
      'the search term "dupe:"': await fail('suspend', { query: 'dupe:1,a' }),
    };
    for (const [what, error] of Object.entries(refusals))
      expect(error).toBe(`The built-in store does not have ${what}. That needs Anki.`);
    const replies = [await call('server_status'), await call('study_view', { request: { action: 'decks' } })];
    expect(JSON.stringify(replies)).not.toMatch(/add-on|2055492159/i);
  });
});

describe('a closed Anki sends no card to the store', () => {
  async function expectRefused({ fail, store }: TestServer) {
    expect(await fail('addNote', NOTE)).toContain('Anki cannot be reached');
    expect((await store.status()).cards).toBe(0);
  }

  it('where a setting names it', async () => {
    const server = await startTestServer({ ANKI_BASE: undefined });
    afterTest(server.stop);
    await expectRefused(server);
  });

  it('where it has a data folder', async () => {
    const server = await newComputer();
    mkdirSync(mockAnkiFolder);
    await expectRefused(server);
  });

  it('where it was once reached from this home', async () => {
    const [anki, ANKIMCP_HOME] = [await startAnki({ target: 'connect' }), tempFolder()];
    const first = await startTestServer({ ...anki.env, ANKIMCP_HOME });
    await first.call('addNote', NOTE);
    await Promise.all([first.stop(), anki.stop()]);
    await expectRefused(await newComputer({ ANKIMCP_HOME }));
  });
});
