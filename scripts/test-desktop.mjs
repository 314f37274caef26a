// Runs the tool tests against real desktop Anki, installing it first unless ANKI_DESKTOP names one.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const program = (venv, name) =>
  process.platform === 'win32' ? join(root, venv, 'Scripts', `${name}.exe`) : join(root, venv, 'bin', name);

function run(command, args, env = process.env) {
  const { status, error } = spawnSync(command, args, { cwd: root, env, stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function installDesktop() {
  const anki = program('.venv-desktop', 'anki');
  if (!existsSync(anki)) {
    const [, version] = /anki==(\S+)/.exec(readFileSync(join(root, 'bridge', 'requirements.txt'), 'utf8'));
    console.log(`Installing desktop Anki ${version} into .venv-desktop (about 620 MB)`);
    run(program('.venv', 'python'), ['-m', 'venv', '.venv-desktop']);
    run(program('.venv-desktop', 'python'), ['-m', 'pip', 'install', '--quiet', `aqt[qt]==${version}`]);
  }
  return anki;
}

if (!process.env.ANKICONNECT_ADDON_DIR) {
  console.error(
    "Set ANKICONNECT_ADDON_DIR to the AnkiConnect add-on: addons21/2055492159 in Anki's data folder.",
  );
  process.exit(1);
}

const jest = createRequire(import.meta.url).resolve('jest/bin/jest');
run(process.execPath, [jest, '--runInBand', ...process.argv.slice(2)], {
  ...process.env,
  ANKI_DESKTOP: process.env.ANKI_DESKTOP || installDesktop(),
  TEST_DESKTOP: '1',
});
