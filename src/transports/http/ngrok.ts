import { spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
// Node's own cannot start the .cmd file that npm installs on Windows.
import { spawn } from 'cross-spawn';
import { z } from 'zod';
import { codeOf } from '../../errors';
import { parseJson } from '../tunnel/frames';
import type { PublicPort } from './public-port';

const SLOW_START_MS = 15_000;
const MAX_COMPLAINT_LENGTH = 600;
/** How cmd.exe may end when it finds no such command. */
const CMD_NOT_FOUND = 9009;
// The URL is read from ngrok's log. Its local API could be that of another ngrok, with another tunnel.
const FLAGS = ['--host-header=rewrite', '--log=stdout', '--log-format=json', '--log-level=info'];

const NOT_INSTALLED = 'ngrok is not on the PATH. Install it from https://ngrok.com/download and start again.';
const NO_AUTHTOKEN =
  'ngrok has no valid authtoken. Copy yours from https://dashboard.ngrok.com, run ' +
  '"ngrok config add-authtoken <token>" and start again.';
const KEEP_SECRET =
  'That address is the password to your cards, so give it only to your assistant. ' +
  'For a new one, delete ngrok.json in the home folder of ankimcp and start again.';

const logLine = z.object({ msg: z.string(), url: z.string().optional(), err: z.string().nullish() });

/** Starts ngrok for a local server, tells the user how that goes, and returns what stops it. */
export function publishWithNgrok(
  { origin, prefix }: PublicPort,
  localUrl: string,
  say: (line: string) => void,
): () => void {
  const child = spawn('ngrok', ['http', ...FLAGS, origin], {
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let isStopped = false;
  const stop = (): void => {
    if (isStopped || child.exitCode !== null || child.pid === undefined) return;
    isStopped = true;
    // Behind a .cmd file, ngrok is a child of the process that we started.
    if (process.platform === 'win32')
      spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true });
    child.kill();
  };
  process.once('exit', stop);

  let logged = '';
  let printed = '';
  const explain = (what: string): string => {
    const complaint = (printed || logged).trim().slice(0, MAX_COMPLAINT_LENGTH);
    if (/authtoken|ERR_NGROK_4018/.test(complaint)) return NO_AUTHTOKEN;
    return `ngrok ${what}. ${complaint || 'Run "ngrok diagnose" to see why.'}`;
  };
  const fail = (reason: string): void =>
    say(`${reason}\nThere is no public address. Serving only at ${localUrl}/mcp`);
  const slow = setTimeout(() => fail(explain('is still trying to connect')), SLOW_START_MS).unref();

  child.stderr.on('data', (text) => (printed = (printed + text).slice(0, MAX_COMPLAINT_LENGTH)));
  createInterface(child.stdout).on('line', (line) => {
    const { msg, url, err } = logLine.safeParse(parseJson(line)).data ?? {};
    if (err && err !== '<nil>') logged = err;
    if (msg !== 'started tunnel' || !url?.startsWith('https://')) return;
    clearTimeout(slow);
    say(`Public address: ${url}${prefix}/mcp${prefix && `\n${KEEP_SECRET}`}`);
  });

  let startError: Error | undefined;
  child.on('error', (error) => (startError = error));
  child.on('close', (code) => {
    clearTimeout(slow);
    if (codeOf(startError) === 'ENOENT' || code === CMD_NOT_FOUND) fail(NOT_INSTALLED);
    else if (startError) fail(`ngrok did not start: ${startError.message}.`);
    else if (!isStopped) fail(explain('stopped'));
  });
  return stop;
}
