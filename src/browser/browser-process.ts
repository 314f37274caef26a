import { type ChildProcess, spawn } from 'node:child_process';
import { chown, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { codeOf } from '../errors';
import { DevTools } from './devtools';

const PROFILE_PREFIX = 'ankimcp-browser-';
/** Chromium has no sandbox as root, so root runs it as the user `nobody`. */
const NOBODY = 65534;
/** None of the server's keys and passwords. */
const PASSED_VARIABLES = /^(PATH|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|FONTCONFIG_\w+|HOME|USER|TMPDIR|XDG_\w+)$/;
const isRoot = process.getuid?.() === 0;

const FLAGS = [
  '--headless',
  // The browser also exits when these pipes close, so it cannot outlive even a server that was killed.
  '--remote-debugging-pipe',
  // No network: no name or address resolves, and WebRTC may not go round that.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-extensions',
  '--disable-features=BackForwardCache,MediaRouter,OptimizationHints,RenderDocument,Translate',
  '--disable-gpu',
  '--disable-dev-shm-usage',
  '--js-flags=--max-old-space-size=512',
  '--no-first-run',
  '--no-default-browser-check',
  '--password-store=basic',
  '--use-mock-keychain',
  '--hide-scrollbars',
  '--mute-audio',
];

/** A headless, sandboxed browser with a profile that is thrown away. */
export class BrowserProcess {
  readonly devTools: DevTools;
  private readonly gone: Promise<void>;

  private constructor(
    private readonly child: ChildProcess,
    profile: string,
  ) {
    this.devTools = new DevTools(child.stdio[3] as Writable, child.stdio[4] as Readable);
    this.gone = new Promise<void>((resolve) => {
      child.on('exit', () => resolve());
      child.on('error', (error) => {
        this.devTools.end(codeOf(error) === 'ENOENT' ? 'there is no such file' : error.message);
        resolve();
      });
    }).then(() => remove(profile));
  }

  static async start(executable: string): Promise<BrowserProcess> {
    void removeAbandonedProfiles();
    const profile = await mkdtemp(join(profilesFolder(), `${PROFILE_PREFIX}${process.pid}-`));
    if (isRoot) await chown(profile, NOBODY, NOBODY);
    const isWindows = process.platform === 'win32';
    const passed = Object.entries(process.env).filter(([name]) => isWindows || PASSED_VARIABLES.test(name));
    const own = isRoot ? { HOME: profile, XDG_CONFIG_HOME: profile, XDG_CACHE_HOME: profile } : {};
    const child = spawn(executable, [...FLAGS, `--user-data-dir=${profile}`, 'about:blank'], {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      env: { ...Object.fromEntries(passed), ...own, TMPDIR: profile },
      // A group of its own, so that its helpers can be ended with it.
      detached: !isWindows,
      windowsHide: true,
      ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    });
    return new BrowserProcess(child, profile);
  }

  /** Resolves when the browser and its profile are gone. Calls under way fail with `reason`. */
  stop(reason: string): Promise<void> {
    this.devTools.end(reason);
    const { pid, exitCode, signalCode } = this.child;
    if (pid !== undefined && exitCode === null && signalCode === null) {
      signal(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
    }
    return this.gone;
  }
}

/** On Linux the browser puts a socket in its profile, whose path must be short and open to `nobody`. */
export function profilesFolder(): string {
  return process.platform === 'linux' ? '/tmp' : tmpdir();
}

/** False if there is no such process. */
function signal(pid: number, name: 'SIGKILL' | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** A server that was killed leaves its profile behind. */
async function removeAbandonedProfiles(): Promise<void> {
  for (const name of await readdir(profilesFolder()).catch(() => [])) {
    const owner = name.startsWith(PROFILE_PREFIX) ? parseInt(name.slice(PROFILE_PREFIX.length)) : NaN;
    if (owner > 0 && !signal(owner, 0)) await remove(join(profilesFolder(), name));
  }
}

/** What cannot be removed now is tried again at the next start. */
function remove(profile: string): Promise<void> {
  return rm(profile, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
}
