import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/anki';
import { tempFolder } from '../support/folders';
import { launchHttp } from '../support/process';

const STARTED = `
  console.log('{"lvl":"info","msg":"open config file","err":null}');
  console.log('{"lvl":"info","msg":"started tunnel","url":"https://stand-in.test"}');
  setInterval(() => {}, 1000);`;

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
  server = await launchHttp({ args: ['--ngrok'], env: { PATH: folder, ...env } });
  return () => JSON.parse(readFileSync(record, 'utf8'));
}

test('explains a missing ngrok, and goes on serving', async () => {
  await withNgrok(undefined);
  await server.prints(/not on the PATH.*ngrok.com\/download/);
  expect((await fetch(`${server.origin}/health`)).status).toBe(200);
});

// Windows cannot run a script as if it were a program.
(process.platform === 'win32' ? describe.skip : describe)('with a stand-in ngrok', () => {
  test('prints the address with a warning, and stops ngrok on exit', async () => {
    const run = await withNgrok(STARTED);
    await server.prints(/https:\/\/stand-in.test\/mcp\nWarning: anyone.*MCP_AUTH_TOKEN/);
    expect(run().args).toEqual(expect.arrayContaining(['http', '--host-header=rewrite', server.origin]));
    expect((await server.stop()).code).toBe(0);
    await eventually(() => expect(() => process.kill(run().pid, 0)).toThrow('ESRCH'));
  });

  test('gives no warning when a token is required, and says so if ngrok dies', async () => {
    const run = await withNgrok(STARTED, { MCP_AUTH_TOKEN: 'secret' });
    await server.prints(/stand-in.test/);
    process.kill(run().pid);
    await server.prints(/ngrok stopped[^]*no public address/);
    expect(server.output.stdout).not.toContain('Warning');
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
