import { exec } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as manifest from '../../package.json';
import { startAnki, type TestAnki } from '../support/anki';
import { root, tempFolder } from '../support/folders';
import { connectTo, writeAndStudy } from '../support/installed';
import { newUser } from '../support/user';

// The tarball, installed with no network and no install scripts.

const tarballs = tempFolder();
const tarball = join(tarballs, `${manifest.name}-${manifest.version}.tgz`);
let anki: TestAnki;

/** Runs commands as a new user would type them, in an empty folder. */
function terminal() {
  const user = newUser();
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|ANKI|XDG_)/i.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...user.env,
    npm_config_cache: join(user.home, 'npm cache'),
    npm_config_prefix: join(user.home, 'npm prefix'),
    npm_config_offline: 'true',
    npm_config_ignore_scripts: 'true',
    npm_config_update_notifier: 'false',
  };
  const type = (line: string, cwd = tempFolder()) => promisify(exec)(line, { cwd, env });
  return { home: user.home, cache: env.npm_config_cache, prefix: env.npm_config_prefix, type };
}

async function studyThroughCursor(home: string) {
  const { ankimcp } = JSON.parse(readFileSync(join(home, '.cursor', 'mcp.json'), 'utf8')).mcpServers;
  const server = await connectTo({ ...ankimcp, env: anki.env });
  await writeAndStudy(server, anki).finally(server.stop);
}

beforeAll(async () => {
  await terminal().type(`npm pack --pack-destination "${tarballs}"`, root);
  anki = await startAnki();
});
afterAll(() => anki?.stop());

it('depends on nothing, since its libraries are bundled', () => {
  expect(manifest).not.toHaveProperty('dependencies');
});

it('installs as a command that sets up a client', async () => {
  const { home, prefix, type } = terminal();
  await type(`npm install --global "${tarball}"`);
  const installed = readdirSync(prefix, { recursive: true, encoding: 'utf8' }).join('\n');
  expect(installed).toMatch(/ankimcp.headless.__main__\.py/);
  expect(installed).not.toMatch(/dist.cache|__pycache__/);

  await type(`"${join(prefix, process.platform === 'win32' ? '' : 'bin', 'ankimcp')}" setup cursor --yes`);
  await studyThroughCursor(home);
});

it("sets up a client through npx, which outlives npx's cache", async () => {
  const { home, cache, type } = terminal();
  const setup = `npx --yes --package "${tarball}" ankimcp setup cursor`;
  expect((await type(`${setup} --print`)).stdout).not.toContain('_npx');
  expect(readdirSync(home)).not.toContain('.ankimcp');

  await type(`${setup} --yes`);
  // Again, as an update would.
  await type(`${setup} --yes`);
  rmSync(cache, { recursive: true });
  await studyThroughCursor(home);
});
