import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { homeFolder } from '../../../../config/home';
import { packagePath } from '../../../../config/package';
import type { Settings } from '../../../../config/settings';
import { thisComputer } from '../../../../config/user-folders';
import { absolutePath } from '../../../../config/values';
import { moveIntoPlace } from '../../../../config/whole-file';
import { ConfigError, messageOf, UnavailableError } from '../../../../errors';

type Command = [program: string, ...args: string[]];

const SETUP_TIMEOUT_MS = 600_000;
const IS_SUITABLE = 'import sys; sys.exit(sys.version_info < (3, 10))';
const CANDIDATES: Command[] = [
  ['python3'],
  ['python'],
  ['py', '-3'],
  ...[14, 13, 12, 11, 10].map((minor): Command => [`python3.${minor}`]),
];

/** The release of Anki's engine that the bridge is written for. */
export function pinnedVersion(): string {
  return readFileSync(packagePath('python', 'requirements.txt'), 'utf8').trim().replace('anki==', '');
}

/** Our environment, without what a child has no use for and must not show. */
export function childEnvironment({ platform, home, env } = thisComputer()): NodeJS.ProcessEnv {
  // On Windows the engine goes by the system's time zone, and Python would misread a name in TZ.
  const isKept = (name: string): boolean =>
    !name.startsWith('ANKI_SYNC_') && !(platform === 'win32' && name === 'TZ');
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
  if (platform !== 'darwin') return kept;
  // An app that was started from the Dock has none of the folders that Homebrew and uv install to.
  return {
    ...kept,
    PATH: [env.PATH ?? '/usr/bin:/bin', '/opt/homebrew/bin', '/usr/local/bin', `${home}/.local/bin`].join(
      ':',
    ),
  };
}

/** ANKI_PYTHON, or a Python of our own with the engine in it, which is set up the first time. */
export async function enginePython(settings: Settings, announce: (step: string) => void): Promise<string> {
  const { ankiPython } = settings;
  if (ankiPython) return basename(ankiPython) === ankiPython ? ankiPython : absolutePath(ankiPython);
  const folder = ownEnvironment(settings);
  if (!existsSync(pythonIn(folder))) {
    await homeFolder(settings, 'engine');
    await provision(folder, announce);
  }
  return pythonIn(folder);
}

export function ownEnvironment(settings: Settings): string {
  return join(settings.home, 'engine', `anki-${pinnedVersion()}`);
}

function pythonIn(environment: string): string {
  return join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
}

/** Builds aside and renames, so that an interrupted or simultaneous setup leaves nothing half-made. */
async function provision(folder: string, announce: (step: string) => void): Promise<void> {
  const draft = await mkdtemp(join(dirname(folder), 'setup-'));
  try {
    announce("Setting up Anki's engine, once: looking for Python");
    const [create, install] = await setupCommands(draft);
    announce("Setting up Anki's engine, once: making its environment");
    await run(create).catch(failedSetup('On Debian and Ubuntu, install the package python3-venv.'));
    announce(`Setting up Anki's engine, once: installing anki ${pinnedVersion()} (about 40 MB)`);
    await run([...install, '--quiet', '-r', packagePath('python', 'requirements.txt')]).catch(
      failedSetup(
        'It needs the internet once, and macOS 12+, Windows, or Linux with glibc 2.35+ (not Alpine).',
      ),
    );
    if (existsSync(pythonIn(folder))) return;
    await rm(folder, { recursive: true, force: true });
    await moveIntoPlace(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function setupCommands(folder: string): Promise<[create: Command, install: Command]> {
  // uv is faster, and fetches a Python where there is none.
  if (await succeeds(['uv', '--version'])) {
    return [
      ['uv', 'venv', '--no-project', '--python', '>=3.10', folder],
      ['uv', 'pip', 'install', '--python', pythonIn(folder)],
    ];
  }
  for (const python of CANDIDATES) {
    if (await succeeds([...python, '-c', IS_SUITABLE])) {
      return [
        [...python, '-m', 'venv', folder],
        [pythonIn(folder), '-m', 'pip', 'install', '--disable-pip-version-check'],
      ];
    }
  }
  throw new ConfigError(
    '--collection needs Python 3.10 or later, and none was found. Install it from python.org, or install uv ' +
      '(docs.astral.sh/uv), and try again. Or set ANKI_PYTHON to a Python that has the anki package.',
  );
}

async function run([program, ...args]: Command): Promise<void> {
  const options = {
    env: childEnvironment(),
    cwd: packagePath('python'),
    timeout: SETUP_TIMEOUT_MS,
    windowsHide: true,
  };
  await promisify(execFile)(program, args, options);
}

function succeeds(command: Command): Promise<boolean> {
  return run(command).then(
    () => true,
    () => false,
  );
}

function failedSetup(advice: string): (error: unknown) => never {
  return (error) => {
    throw new UnavailableError(
      `Anki's engine could not be set up (${lastLine(messageOf(error))}). ${advice}`,
    );
  };
}

/** Python and pip end their output with the cause. */
export function lastLine(output: string): string {
  return output.trim().split('\n').at(-1)?.trim() ?? '';
}
