// Runs the media, import and undo tests with their temporary folder on a disk that ignores case and Unicode form.
// It needs Linux with /dev/fuse, and Debian's packages fuse3 and python3-fusepy. Arguments replace the choice of tests.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { node, root } from './run.mjs';

const TESTS = '/(media[^/]*|import/[^/]*|undo/(undo|deletion))\\.tools\\.test';
const DEFAULT_FLAGS = ['--selectProjects', 'engine', 'connect', '--testPathPatterns', TESTS];

const folder = mkdtempSync(join(tmpdir(), 'ankimcp-disk-'));
const [backing, disk] = [join(folder, 'backing'), join(folder, 'disk')];
mkdirSync(backing);
mkdirSync(disk);

// Only the system's Python has Debian's modules.
const server = spawn('/usr/bin/python3', [join(root, 'test', 'support', 'folding_disk.py'), backing, disk], {
  stdio: 'inherit',
});
server.unref();
process.on('exit', () => {
  spawnSync('fusermount3', ['-u', '-z', '-q', disk]);
  server.kill();
  rmSync(folder, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

while (statSync(disk).dev === statSync(folder).dev) {
  if (server.exitCode !== null) {
    console.error('The disk could not be mounted. It needs /dev/fuse, fuse3 and python3-fusepy.');
    process.exit(1);
  }
  await sleep(50);
}

mkdirSync(join(disk, 'É'));
if (!existsSync(join(disk, 'é'.normalize('NFD')))) throw new Error('The disk tells two spellings apart.');

const jest = createRequire(import.meta.url).resolve('jest/bin/jest');
const flags = process.argv.length > 2 ? process.argv.slice(2) : DEFAULT_FLAGS;
// jest's cache would follow TMPDIR, and be slow and cold there.
const cache = join(tmpdir(), 'jest-folding-disk');
node([jest, '--cacheDirectory', cache, ...flags], { env: { ...process.env, TMPDIR: disk } });
