// Runs the tool tests against real desktop Anki, installing it first unless ANKI_DESKTOP names one.
// They go through AnkiConnect, or with --addon through our own add-on.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { node, root, run, venvProgram } from './run.mjs';

function installDesktop() {
  const anki = venvProgram('.venv-desktop', 'anki');
  if (!existsSync(anki)) {
    const [, version] = /anki==(\S+)/.exec(readFileSync(join(root, 'python', 'requirements.txt'), 'utf8'));
    console.log(`Installing desktop Anki ${version} into .venv-desktop (about 620 MB)`);
    run(venvProgram('.venv', 'python'), ['-m', 'venv', '.venv-desktop']);
    run(venvProgram('.venv-desktop', 'python'), ['-m', 'pip', 'install', '--quiet', `aqt[qt]==${version}`]);
  }
  return anki;
}

const jestFlags = process.argv.slice(2).filter((flag) => flag !== '--addon');
const usesOurAddon = process.argv.includes('--addon');
if (!usesOurAddon && !process.env.ANKICONNECT_ADDON_DIR) {
  console.error(
    "Set ANKICONNECT_ADDON_DIR to the AnkiConnect add-on: addons21/2055492159 in Anki's data folder.",
  );
  process.exit(1);
}

const jest = createRequire(import.meta.url).resolve('jest/bin/jest');
const env = {
  ...process.env,
  ANKI_DESKTOP: process.env.ANKI_DESKTOP || installDesktop(),
  [usesOurAddon ? 'TEST_ADDON' : 'TEST_DESKTOP']: '1',
};
node([jest, usesOurAddon ? '--maxWorkers=2' : '--runInBand', ...jestFlags], { env });
