import { statSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { addonState, stateFile } from '../../../../support/anki/our-addon';
import { useAnki } from '../../../../support/server';

const t = useAnki();
const create = JSON.stringify({ actions: [{ action: 'createDeck', params: { deck: 'Refused' } }] });
const signed = (headers = {}) => ({
  authorization: `Bearer ${addonState(t.anki.env.ANKI_BASE).token}`,
  ...headers,
});

function send(headers, body = '') {
  const { port } = addonState(t.anki.env.ANKI_BASE);
  return new Promise<any>((resolve, reject) => {
    request({ host: '127.0.0.1', port, method: 'POST', agent: false, headers }, async (reply) =>
      resolve({ status: reply.statusCode, ...((await json(reply)) as object) }),
    )
      .on('error', reject)
      .end(body);
  });
}

it('listens on loopback, with its token in a private file', async () => {
  const address = `
    import gc, sys
    kind = sys.modules["ankimcp.addon.server"].Server
    result = [each.socket.getsockname()[0] for each in gc.get_objects() if type(each) is kind]`;
  expect(await t.anki.python(address)).toEqual(['127.0.0.1']);
  if (process.platform !== 'win32')
    expect(statSync(stateFile(t.anki.env.ANKI_BASE)).mode & 0o777).toBe(0o600);
});

it.each([
  ['no token', () => ({}), create, 401],
  ['a wrong token', () => ({ authorization: 'Bearer é' }), create, 401],
  ['an Origin', () => signed({ origin: 'http://localhost' }), create, 403],
  ['a body over the limit', () => signed({ 'content-length': 200 * 2 ** 20 }), '', 413],
  ['no JSON', signed, 'hello', 400],
  ['JSON of another shape', signed, '{"actions": [1]}', 400],
  ['a patience that is no number', signed, '{"actions": [{"action": "version"}], "patienceMs": "x"}', 400],
])('refuses a request with %s', async (_, headers, body, status) => {
  expect(await send(headers(), body)).toEqual({ status, error: expect.any(String) });
  expect(await t.anki.call('deckNames')).toEqual(['Default']);
});

it('answers each bad action by itself, and carries on', async () => {
  const actions = [
    { action: 'testPython', params: { code: 'pass' } },
    { action: 'multi', params: JSON.parse(create) },
    { action: 'findNotes', params: { nonsense: 1 } },
    { action: 'guiSelectCard', params: [] },
    { action: 'deckNames' },
  ];
  const { outcomes } = await send(signed(), JSON.stringify({ actions }));
  expect(outcomes.map(({ error }) => error !== null)).toEqual([true, true, true, true, false]);
  expect(outcomes.at(-1).result).toEqual(['Default']);
});
