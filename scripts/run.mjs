// Shared by the scripts. They use no shell, so that they work on Windows too.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Where the large programs that some tests run are kept, for every checkout. */
export const testTools = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ankimcp-tests');

/** Runs a program in the project's root, and ends this script if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

export function node(args, options) {
  run(process.execPath, args, options);
}

/** The npm that is running this script. */
export function npm(args, options) {
  if (process.env.npm_execpath) node([process.env.npm_execpath, ...args], options);
  else run('npm', args, { shell: process.platform === 'win32', ...options });
}

export function venvProgram(venv, name) {
  return process.platform === 'win32'
    ? join(root, venv, 'Scripts', `${name}.exe`)
    : join(root, venv, 'bin', name);
}
