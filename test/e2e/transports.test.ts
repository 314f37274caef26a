import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { version } from '../../package.json';
import { eventually, startAnki } from '../support/anki';
import { commandFor, launch, launchHttp, overHttp, overStdio, run } from '../support/process';
import { noteOf } from '../support/seed';
import { onPosix } from '../support/system';

let anki;
beforeAll(async () => (anki = await startAnki()));
afterAll(() => anki.stop());
afterEach(() => anki.front.reset());

const message = (id, method, params?) => JSON.stringify({ method, params, jsonrpc: '2.0', id });
const tooLarge = (id) =>
  message(id, 'tools/call', { name: 'findNotes', arguments: { query: 'x'.repeat(33 * 1024 * 1024) } });

describe.each([
  ['stdio', overStdio],
  ['HTTP', overHttp],
])('over %s', (name, connect) => {
  it.each([
    ['2025-11-25', 'legacy'],
    ['2026-07-28', { pin: '2026-07-28' }],
  ] as const)('serves the %s protocol, with large text and progress', async (revision, mode) => {
    const t = await connect({ env: anki.env }, { versionNegotiation: { mode } });
    try {
      expect(t.client.getNegotiatedProtocolVersion()).toBe(revision);
      expect(t.client.getServerVersion()).toMatchObject({ name: 'ankimcp', version });
      const fields = { Front: `${name} ${revision}`, Back: '日本語の文章。'.repeat(24_000) };
      const { noteId } = await t.call('addNote', { deckName: 'Default', modelName: 'Basic', fields });
      expect((await noteOf(anki, noteId)).fields.Back.value === fields.Back).toBe(true);

      anki.front.delay(2000, 'getTags');
      const onprogress = jest.fn();
      await t.client.callTool({ name: 'getTags' }, { onprogress });
      expect(onprogress).toHaveBeenCalled();
    } finally {
      await t.stop();
    }
  });

  it('takes flags over variables', async () => {
    const env = { ANKI_CONNECT_URL: 'http://127.0.0.1:1', TOOLSETS: 'tags', MCP_SERVER_NAME: 'mine' };
    const t = await connect({
      env,
      args: [`--anki-connect=${anki.env.ANKI_CONNECT_URL}`, '--read-only', '--toolsets', 'decks'],
    });
    try {
      expect(t.client.getServerVersion()?.name).toBe('mine');
      expect((await t.call('listDecks')).total).toBe(1);
      expect(await t.fail('createDeck', { deckName: 'No' })).toContain('--read-only');
      expect(t.tools.map((tool) => tool.name)).not.toContain('getTags');
    } finally {
      await t.stop();
    }
  });
});

it('serves the older SDK on both transports', async () => {
  const http = await launchHttp({ env: anki.env });
  const stdio = await commandFor({ env: { ...anki.env, MCP_TRANSPORT: 'stdio' } });
  for (const transport of [new OlderHttp(new URL(http.origin)), new OlderStdio(stdio)]) {
    const client = new OlderClient({ name: 'older', version: '1' });
    await client.connect(transport);
    await client.listTools();
    expect((await client.callTool({ name: 'listDecks' })).structuredContent).toMatchObject({ total: 1 });
    await client.close();
  }
  await http.stop();
});

onPosix("counts a late evening far from UTC on Anki's day", async () => {
  const far = await startAnki({ timeZone: 'America/Los_Angeles' });
  await far.python(`
note = col.new_note(col.models.by_name("Basic")); note["Front"] = "q"; col.add_note(note, col.decks.id("A::B"))
for time in [${Date.parse('2026-03-02T23:30-08:00')}, ${Date.parse('2026-03-03T03:30-08:00')}, ${Date.parse('2026-03-03T04:30-08:00')}]:
    col.db.execute("insert into revlog values (?, ?, -1, 3, 1, 1, 2500, 900, 1)", time, note.card_ids()[0])`);
  for (const TZ of ['America/Los_Angeles', 'UTC']) {
    const t = await overStdio({ env: { ...far.env, TZ } });
    const stats = await t
      .call('review_stats', { deck: 'A', start_date: '2026-03-01' })
      .finally(() => t.stop());
    expect(stats.reviews_by_day).toEqual([
      { date: '2026-03-02', count: 2 },
      { date: '2026-03-03', count: 1 },
    ]);
  }
  await far.stop();
});

describe('stdio', () => {
  it('answers bad and oversized lines, carries on, and writes only protocol to stdout', async () => {
    const lines = ['{oops', '[]', tooLarge(2), message(3, 'tools/call', { name: 'listDecks' })];
    const { code, stdout, stderr } = await run({
      args: ['--stdio', '--debug'],
      env: anki.env,
      input: lines.join('\r\n'),
    });
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { error: { code: -32700 } },
      { error: { code: -32600 } },
      { error: { code: -32600, message: expect.stringContaining('32 MiB') } },
      { id: 3, result: { structuredContent: { total: 1 } } },
    ]);
    expect(stderr).toContain('listDecks took');
    expect(code).toBe(0);
  });

  it('stops with one line for a wrong setting', async () => {
    expect(await run({ args: ['--stdio'], env: { READ_ONLY: 'maybe' } })).toEqual({
      code: 1,
      stdout: '',
      stderr: 'READ_ONLY must be true or false, not "maybe".\n',
    });
  });
});

describe('HTTP', () => {
  const accepts = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const send = (url, { method = 'POST', headers = {}, body = message(1, 'ping') } = {}) =>
    new Promise<any>((resolve, reject) => {
      request(url, { method, headers: { ...accepts, ...headers } }, async (reply) =>
        resolve({ status: reply.statusCode, headers: reply.headers, text: await text(reply) }),
      )
        .on('error', reject)
        .end(method === 'POST' ? body : undefined);
    });

  describe('by default', () => {
    let server;
    beforeAll(async () => (server = await launchHttp({ env: { ALLOWED_HOSTS: 'Cards.example' } })));
    afterAll(() => server.stop());

    it.each(['/', '/mcp'])('answers in plain JSON at %s', async (path) => {
      expect(JSON.parse((await send(server.origin + path)).text)).toEqual({
        jsonrpc: '2.0',
        id: 1,
        result: {},
      });
    });

    it.each([
      [200, '/health', { method: 'GET' }],
      [202, '/', { body: message(undefined, 'notifications/initialized') }],
      [200, '/', { headers: { host: 'cards.example:8443' } }],
      [200, '/', { headers: { origin: 'http://localhost:6274' } }],
      [204, '/', { method: 'OPTIONS', headers: { origin: 'http://localhost:6274' } }],
      [200, '/', { headers: { host: 'cards.example:8443', origin: 'https://cards.example:8443' } }],
      [200, '/', { headers: { origin: 'https://cards.example' } }],
      [403, '/', { headers: { host: 'cards.example', origin: 'https://cards.example:8443' } }],
      [400, '/', { body: '{oops' }],
      [403, '/', { headers: { host: 'rebound.example' } }],
      [403, '/', { headers: { origin: 'http://localhost.evil.example' } }],
      [403, '/', { headers: { origin: 'null' } }],
      [403, '/', { headers: { referer: 'https://evil.example/page' } }],
      [404, '/other', {}],
      [405, '/', { method: 'GET' }],
      [405, '/mcp', { method: 'DELETE' }],
      [406, '/', { headers: { accept: 'text/html' } }],
    ])('gives %i at %s for %j', async (status, path, options) => {
      expect((await send(server.origin + path, options)).status).toBe(status);
    });

    it('refuses a body over the limit, and carries on', async () => {
      expect(await send(server.origin, { body: tooLarge(1) })).toMatchObject({
        status: 413,
        text: expect.stringContaining('32 MiB'),
      });
      expect((await send(server.origin)).status).toBe(200);
    });

    it('keeps an idle connection for longer than clients and proxies do', async () => {
      const { headers } = await fetch(`${server.origin}/health`);
      expect(headers.get('keep-alive')).toBe('timeout=75');
    });

    it('says when the port is taken', async () => {
      const { code, stderr } = await run({ args: ['--port', new URL(server.origin).port] });
      expect([code, stderr]).toEqual([1, expect.stringContaining('another program is using it')]);
    });
  });

  it('gives failures as JSON with --json-errors', async () => {
    const server = await launchHttp({ args: ['--json-errors'] });
    const body = JSON.stringify({
      ...JSON.parse(message(1, 'tools/call')),
      params: { name: 'grade_card', arguments: { card_id: 5, rating: 'good' } },
    });
    const { result } = JSON.parse((await send(server.origin, { body })).text);
    await server.stop();
    expect(result.isError).toBe(true);
    expect(JSON.parse(result.content[0].text)).toEqual({
      success: false,
      error: expect.stringContaining('5'),
    });
  });

  it('demands the token everywhere but /health', async () => {
    const server = await launchHttp({ env: { MCP_AUTH_TOKEN: 'sesame' } });
    const statusWith = async (authorization) =>
      (await send(server.origin, { headers: { authorization } })).status;
    expect([
      await statusWith(''),
      await statusWith('Bearer sesam'),
      await statusWith('Bearer sesame'),
    ]).toEqual([401, 401, 200]);
    expect((await send(`${server.origin}/health`, { method: 'GET' })).status).toBe(200);
    await server.stop();
  });

  // Windows has no signal that a process can answer.
  onPosix('finishes the call under way before it stops', async () => {
    const server = await launchHttp({ env: anki.env });
    anki.front.delay(500, 'getTags');
    const reply = send(server.origin, { body: message(1, 'tools/call', { name: 'getTags' }) });
    await eventually(() => expect(anki.front.requests).toHaveLength(1));
    expect((await server.stop()).code).toBe(0);
    expect(JSON.parse((await reply).text).result.structuredContent.success).toBe(true);
  });
});

it('prints its version', async () => {
  expect((await (await launch({ args: ['--version'] })).exited).stdout).toBe(`${version}\n`);
});
