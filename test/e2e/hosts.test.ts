import { makeCatalogue } from '../../src/mcp/catalogue';
import { fileWith } from '../support/transfer';
import { bluePng } from '../support/pictures';
import { launch, overHttp, overStdio } from '../support/process';
import { overTunnel } from '../support/remote/processes';

// What differs between hosts, on every transport and in both generations of the protocol.

const env = { TOOLSETS: 'store' };
const WAYS = {
  stdio: (client) => overStdio({ env }, client),
  http: (client) => overHttp({ env }, client),
  tunnel: (client) => overTunnel(env, client),
};
const ERAS = { older: {}, newer: { versionNegotiation: { mode: { pin: '2026-07-28' } } } };

async function pictureCardIn(connect: () => Promise<any>) {
  const server = await connect();
  try {
    await server.call('storeMediaFile', { filename: 'a.png', data: bluePng(20, 20).toString('base64') });
    const fields = { Front: 'What is <img src="a.png">?', Back: 'Blue' };
    await server.call('addNote', { deckName: 'Default', modelName: 'Basic', fields });
    const result = await server.raw('next_card');
    const tool = (wanted: string) => server.tools.find(({ name }) => name === wanted);
    const overview = await server.raw('study_view', { request: { action: 'decks' } });
    return { result, types: result.content.map(({ type }) => type), tool, overview };
  } finally {
    await server.stop();
  }
}

describe.each(Object.entries(WAYS))('over %s', (_, connect) => {
  it.each(Object.entries(ERAS))(
    'an %s Codex gets the picture with no structured form, and its pages keep theirs',
    async (_, era) => {
      const { result, types, tool, overview } = await pictureCardIn(() =>
        connect({ ...era, name: 'codex-mcp-client' }),
      );
      expect([types, result.structuredContent, tool('next_card').outputSchema]).toEqual([
        ['text', 'image'],
        undefined,
        undefined,
      ]);
      expect(overview.structuredContent.decks.map(({ scope }) => scope.deck_name)).toEqual([
        undefined,
        'Default',
      ]);
    },
  );

  it('Cline gets no picture, and the rule on answers in the tools that quiz', async () => {
    const { result, types, tool } = await pictureCardIn(() => connect({ name: '@cline/core' }));
    expect([types, result.structuredContent]).toEqual([['text', 'text'], undefined]);
    expect(tool('next_card').description).toContain('Never reveal an answer early');
  });

  it('any other client gets both forms and the picture', async () => {
    const { result, types, tool } = await pictureCardIn(() => connect({ name: 'constructor' }));
    expect([types, result.structuredContent.card.front]).toEqual([
      ['text', 'image'],
      expect.stringContaining('What is'),
    ]);
    expect(tool('next_card').outputSchema).toBeDefined();
  });
});

it('lists on stdio, from the build, the tools that the source declares', async () => {
  const server = await overStdio({ env: { TOOLSETS: 'anki' } });
  await server.stop();
  const declared = (await makeCatalogue()).tools.filter(
    ({ toolsets, needs }) => toolsets.includes('anki') && needs !== 'plain cards',
  );
  expect(server.tools).toEqual(declared.map(({ published }) => published));
});

it.each(['study', 'proposal', 'charts'])('keeps the page %s under 900 kB, as it is sent', async (page) => {
  const server = await overStdio();
  const resource = await server.client.readResource({ uri: `ui://ankimcp/${page}` }).finally(server.stop);
  expect(Buffer.byteLength(JSON.stringify(resource))).toBeLessThan(900_000);
});

it("logs through process.stderr.write, which is all that Claude Desktop's own Node keeps", async () => {
  const capture = fileWith(
    'capture.cjs',
    'const write = process.stderr.write.bind(process.stderr); process.stderr.write = (text) => write(`kept ${text}`);',
  );
  const server = await launch({
    entry: 'main-stdio',
    env: { LOG_LEVEL: 'debug', NODE_OPTIONS: `--require ${JSON.stringify(capture)}` },
  });
  const send = (id: number, method: string, params: object) =>
    server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  send(1, 'initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'a', version: '1' },
  });
  send(2, 'tools/call', { name: 'guide', arguments: {} });
  server.child.stdin.end();
  expect((await server.exited).stderr).toMatch(/^kept .*guide took/m);
});
