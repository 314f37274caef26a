import { MAX_MESSAGE_BYTES } from '../../../src/config/limits';
import { loadSettings } from '../../../src/config/settings';
import { type RunningServer, startServer } from '../../../src/mcp/server';
import { answer } from '../../../src/transports/tunnel/answer';
import type { RequestFrame } from '../../../src/transports/tunnel/frames';
import { RecentReplies } from '../../../src/transports/tunnel/recent-replies';
import { TunnelTransport } from '../../../src/transports/tunnel/tunnel-transport';
import { testEnvironment } from '../../support/environment';

const transport = new TunnelTransport();
let server: RunningServer;

const MODERN = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

function frame(message: object | string | undefined, extra: Partial<RequestFrame> = {}): RequestFrame {
  const body = typeof message === 'object' ? JSON.stringify({ jsonrpc: '2.0', ...message }) : message;
  return { type: 'request', requestId: 'r', method: 'POST', path: '/', headers: {}, body, ...extra };
}
const parsed = ({ statusCode, body }: { statusCode: number; body: string }) => ({
  statusCode,
  ...JSON.parse(body),
});
const ask = async (...args: Parameters<typeof frame>) => parsed(await transport.answer(frame(...args)));

beforeAll(async () => {
  server = await startServer(loadSettings(await testEnvironment({ MCP_TRANSPORT: 'tunnel' })), transport);
});
afterAll(() => server.stop());

test('a notification gets an empty 200', async () => {
  const reply = await transport.answer(frame({ method: 'notifications/initialized' }));
  expect(reply).toEqual({ statusCode: 200, body: '', headers: {} });
});

test.each([undefined, '', '{', '[]', '[{"jsonrpc":"2.0","id":1,"method":"ping"}]'])(
  'the body %p is a parse error',
  async (body) =>
    expect(await ask(body)).toMatchObject({ statusCode: 200, id: null, error: { code: -32700 } }),
);

test('overlapping calls with one id do not cross', async () => {
  const [call, prompts, tools] = await Promise.all([
    ask({ id: 1, method: 'tools/call', params: { name: 'listDecks' } }),
    ask({ id: 1, method: 'prompts/list' }),
    ask({ id: 1, method: 'tools/list' }),
  ]);
  expect(call.result.content[0].text).toContain('2055492159');
  expect(Object.keys(prompts.result)).toEqual(['prompts']);
  expect(Object.keys(tools.result)).toEqual(['tools']);
});

test('no tool claims to need no login', async () => {
  const { result } = await ask({ id: 1, method: 'tools/list' });
  expect(result.tools.length).toBeGreaterThan(0);
  expect(JSON.stringify(result)).not.toContain('noauth');
});

test.each([
  ['asks for progress', { progressToken: 1 }],
  ['is of the newest revision, with its headers dropped on the way', MODERN],
])('a call that %s gets its result as plain JSON', async (_name, _meta) => {
  const reply = await ask({ id: 'a', method: 'tools/call', params: { name: 'listDecks', _meta } });
  expect(reply).toMatchObject({ statusCode: 200, id: 'a', result: { isError: true } });
});

test('headers that contradict the body are refused', async () => {
  const message = { id: 1, method: 'tools/list', params: { _meta: MODERN } };
  const reply = await ask(message, { headers: { 'Mcp-Method': 'tools/call' } });
  expect(reply).toMatchObject({ statusCode: 400, error: { code: -32020 } });
});

test('a stream is refused at once', async () => {
  const reply = await ask({ id: 1, method: 'subscriptions/listen', params: { _meta: MODERN } });
  expect(reply).toMatchObject({ id: 1, error: { code: -32601 } });
});

test.each([
  ['takes too long', () => new Promise<Response>(() => undefined), 10, 504, -32004],
  ['throws', () => Promise.reject(new Error('broken')), 60_000, 500, -32006],
  ['is too large', async () => new Response('x'.repeat(MAX_MESSAGE_BYTES + 1)), 60_000, 500, -32006],
])('a call that %s says that it may have happened', async (_name, mcp, timeoutMs, statusCode, code) => {
  const reply = parsed(await answer(frame({ id: 4, method: 'tools/call' }, { timeoutMs }), mcp));
  expect(reply).toMatchObject({
    statusCode,
    id: 4,
    error: { code, message: expect.stringContaining('may still') },
  });
});

test.each([
  ['an older', undefined],
  ['the newest', MODERN],
])(
  'a caller of %s revision that may only study is held to it, beside one that is not',
  async (era, _meta) => {
    const call = async (name: string, args: object, studyingOnly: boolean) =>
      (await ask({ id: 1, method: 'tools/call', params: { name, arguments: args, _meta } }, { studyingOnly }))
        .result;
    const add = (front: string, limited: boolean) =>
      call('add_card', { front: `${era} ${front}`, back: front }, limited);
    const results = await Promise.all([add('1', true), add('2', false), add('3', true), add('4', false)]);
    expect(results.map(({ isError }) => Boolean(isError))).toEqual([true, false, true, false]);
    expect(results[0].content[0].text).toMatch(/add_card is refused: .*studying only/);

    const { cards } = (await call('due_cards', { q: era }, true)).structuredContent;
    expect(cards.map(({ back }: any) => back).sort()).toEqual(['2', '4']);
    expect(
      (await call('grade_card', { card_id: cards[0].card_id, rating: 'good' }, true)).isError,
    ).toBeFalsy();
    expect((await call('sync', { direction: 'upload' }, true)).content[0].text).toContain('studying only');
    for (const studyingOnly of [true, false]) {
      expect((await call('server_status', {}, studyingOnly)).structuredContent.readOnly).toBe(studyingOnly);
      const { result } = await ask(
        { id: 1, method: 'server/discover', params: { _meta: MODERN } },
        { studyingOnly },
      );
      expect(result.instructions.includes('read-only')).toBe(studyingOnly);
    }
  },
);

test('a repeated request runs once, even when its reply was too large to keep', async () => {
  const replies = new RecentReplies(10);
  const run = jest.fn(async () => ({ statusCode: 200, body: '123456' }));
  const send = async (requestId: string, repeatable = true) =>
    (await replies.once(frame({}, { requestId, repeatable }), run)).body;
  expect([...(await Promise.all([send('a'), send('a')])), await send('a')]).toEqual(Array(3).fill('123456'));
  await send('b');
  expect([await send('a'), await send('b')]).toEqual([
    expect.stringContaining('may still have been'),
    '123456',
  ]);
  expect(run).toHaveBeenCalledTimes(2);

  // Another relay's ids need not be unique.
  await send('b', false);
  expect(run).toHaveBeenCalledTimes(3);
});
