// Runs the tests on Windows builds of Node, Python and Anki, under Wine: first the quick suite and the tests of
// whole processes, then desktop Anki with our add-on. With --addon only the latter. Other arguments go to jest.
// It needs root on Debian or Ubuntu, with debootstrap, binutils and micromamba, and 4 GB in the cache folder.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, testTools } from './run.mjs';

const folder = join(testTools, 'windows');
const script = (name) => join(root, 'scripts', 'windows', name);

// These need a browser, npm or nginx, of which there is no Windows build here.
const NEEDS_MORE = '/e2e/(app-|study-|plain-reader|approval|scripted|drop|remote|relays|package)';
// Under Wine, Anki's own sync server resets a connection now and then.
const NEEDS_SYNC_SERVER = 'two-devices|sync-first|sync.engine';
const SUITE = [
  '--selectProjects',
  'unit',
  'engine',
  'store',
  'bridge',
  'e2e',
  '--testPathPatterns',
  `^(?!.*(${NEEDS_MORE}|${NEEDS_SYNC_SERVER}))`,
];

// The tools have met Windows on the engine by then. Those here are the ones that pass files through the add-on.
// Qt's web engine crashes under Wine once Anki's editor has the cursor, so the tests of typing are left out.

const ON_ADDON = [
  '--testPathPatterns',
  '((?<!editors).addon|/(authoring|import-export|media|notes|transfer-cards|undo).tools).test',
];

function jest(flags, variables = {}) {
  const namespaces = ['--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
  const command = ['node_modules/jest/bin/jest.js', '--watchman=false', ...flags];
  run('unshare', [...namespaces, script('run.sh'), folder, ...command], {
    env: { ...process.env, ...variables },
  });
}

mkdirSync(folder, { recursive: true });
run(script('install.sh'), [folder]);

const flags = process.argv.slice(2).filter((flag) => flag !== '--addon');
const isAddonOnly = process.argv.includes('--addon');
if (!isAddonOnly) jest(flags.length > 0 ? flags : SUITE);
if (isAddonOnly || flags.length === 0)
  jest(['--maxWorkers=2', ...(flags.length > 0 ? flags : ON_ADDON)], { TEST_ADDON: '1' });
