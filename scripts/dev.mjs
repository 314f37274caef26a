// Runs the server with the given flags, and rebuilds and restarts it when a source file changes.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from './run.mjs';

const SETTLE_MS = 200;
const changes = watch(join(root, 'src'), { recursive: true });

for (;;) {
  const built = spawnSync(process.execPath, ['scripts/build.mjs'], { cwd: root, stdio: ['ignore', 2, 2] });
  const args = ['--enable-source-maps', 'dist/cli.js', '--debug', ...process.argv.slice(2)];
  const server =
    built.status === 0 ? spawn(process.execPath, args, { cwd: root, stdio: 'inherit' }) : undefined;
  const stopped = server && once(server, 'exit');
  await once(changes, 'change');
  server?.kill();
  await Promise.all([stopped, sleep(SETTLE_MS)]);
}
