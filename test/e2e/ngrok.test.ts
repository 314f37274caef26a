import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { eventually } from '../support/anki';
import { connectClient } from '../support/client';
import { root, tempFolder } from '../support/folders';
import { launchHttp, run as runToEnd } from '../support/process';
import { fileWith } from '../support/transfer';
import { isWindows } from '../support/system';

const STARTED = `
  console.log('{"lvl":"info","msg":"open config file","err":null}');
  console.log('{"lvl":"info","msg":"started tunnel","url":"https://stand-in.test"}');
  setTimeout(() => {}, 100_000);`;

let server: Awaited<ReturnType<typeof launchHttp>>;
afterEach(() => server.stop());

/** Starts the server with this script as the only `ngrok` on its PATH, and gives what reads how it was run. */
async function withNgrok(script: string | undefined, env = {}) {
  const folder = tempFolder();
  const record = join(folder, 'run.json');
  const recorder = `require('fs').writeFileSync(${JSON.stringify(record)},
    JSON.stringify({ pid: process.pid, args: process.argv.slice(2) }));`;
  if (script)
    writeFileSync(join(folder, 'ngrok'), `#!${process.execPath}\n${recorder}${script}`, { mode: 0o755 });
  // As npm installs a command on Windows.
  if (script) writeFileSync(join(folder, 'ngrok.cmd'), `@"${process.execPath}" "%~dp0ngrok" %*`);
  server = await launchHttp({
    args: ['--ngrok'],
    env: {
      PATH: [folder, ...(isWindows ? [join(process.env.SYSTEMROOT!, 'System32')] : [])].join(delimiter),
      ...env,
    },
  });
  return () => JSON.parse(readFileSync(record, 'utf8'));
}

test('explains a missing ngrok, and goes on serving', async () => {
  await withNgrok(undefined);
  await server.prints(/not on the PATH.*ngrok.com\/download/);
  expect((await fetch(`${server.origin}/health`)).status).toBe(200);
});

test('ends when its own port is taken', async () => {
  await withNgrok(undefined);
  const env = { PATH: tempFolder(), PORT: new URL(server.origin).port };
  expect(await runToEnd({ args: ['--ngrok'], env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Cannot listen'),
  });
});

describe('with a stand-in ngrok', () => {
  const printedPath = async () => (await server.prints(/https:\/\/stand-in.test(\S+)\n/))[1]!;
  const statusOf = async (url: string, method = 'GET') =>
    (await fetch(url, { method, redirect: 'manual' })).status;
  const toolsAt = async (url: string) => {
    const { client, tools } = await connectClient(new StreamableHTTPClientTransport(new URL(url)));
    await client.close();
    return tools.length;
  };

  test('prints an address with a secret, beside which nothing answers', async () => {
    const run = await withNgrok(STARTED);
    const path = await printedPath();
    expect(path).toMatch(/^\/[\w-]{32}\/mcp$/);
    expect(run().args).toEqual(expect.arrayContaining(['http', '--host-header=rewrite']));
    const forwardedTo = run().args.at(-1);
    expect(await toolsAt(forwardedTo + path)).toBe(await toolsAt(`${server.origin}/mcp`));
    expect(await statusOf(forwardedTo + path.replace(/mcp$/, 'study'))).toBe(200);
    for (const other of [
      '/',
      '/mcp',
      '/study',
      '/health',
      `/${'a'.repeat(32)}/mcp`,
      path.replace(/\/mcp$/, 'a/mcp'),
    ])
      for (const method of ['GET', 'POST', 'OPTIONS'])
        expect(await statusOf(forwardedTo + other, method)).toBe(404);
  });

  test('ends ngrok with it, also from behind a .cmd file', async () => {
    // Windows cannot send a process Ctrl+C, so a file stands for it.
    const interrupt = fileWith(
      'interrupt.cjs',
      `const timer = setInterval(() => {
        if (!require('fs').existsSync(__filename + '.now')) return;
        clearInterval(timer);
        process.emit('SIGINT');
      }, 20).unref();`,
    );
    const run = await withNgrok(STARTED, { NODE_OPTIONS: `--require ${JSON.stringify(interrupt)}` });
    await printedPath();
    writeFileSync(`${interrupt}.now`, '');
    expect((await server.exited).code).toBe(0);
    await eventually(() => expect(() => process.kill(run().pid, 0)).toThrow('ESRCH'));
  });

  test('keeps its secret over a restart, and reads one of format 1', async () => {
    const ANKIMCP_HOME = tempFolder();
    const start = async () => {
      await withNgrok(STARTED, { ANKIMCP_HOME });
      return printedPath().finally(server.stop);
    };
    expect(await start()).toBe(await start());
    copyFileSync(join(root, 'test', 'fixtures', 'ngrok-1.json'), join(ANKIMCP_HOME, 'ngrok.json'));
    expect(await start()).toBe('/an-example-secret-of-32-letters_/mcp');
  });

  test('asks for the token instead where there is one, and says so if ngrok dies', async () => {
    const run = await withNgrok(STARTED, { MCP_AUTH_TOKEN: 'secret' });
    expect(await printedPath()).toBe('/mcp');
    expect(await statusOf(`${run().args.at(-1)}/mcp`, 'POST')).toBe(401);
    process.kill(run().pid);
    await server.prints(/ngrok stopped[^]*no public address/);
  });

  test.each([
    [
      `console.log('{"lvl":"eror","msg":"session closing","err":"authentication failed ERR_NGROK_4018"}')`,
      /add-authtoken/,
    ],
    [`console.error('ERROR: the endpoint is already online')`, /ngrok stopped.*already online/],
  ])('explains why ngrok gave up: %s', async (script, explanation) => {
    await withNgrok(script);
    await server.prints(/no public address/);
    expect(server.output.stdout).toMatch(explanation);
  });
});
