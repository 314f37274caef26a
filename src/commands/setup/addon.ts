import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { addonFile } from '../../collection/anki';
import { AddonFolder, ankiBases, packedAddon } from '../../collection/anki/links/addon/folder';
import { MIB } from '../../config/limits';
import { PACKAGE_NAME, VERSION } from '../../config/package';
import type { Settings } from '../../config/settings';
import { writeWhole } from '../../config/whole-file';
import { ConfigError, InputError, messageOf } from '../../errors';
import { Archive } from '../../formats/archive';
import { say } from '../terminal';
import type { Questions } from './questions';

const LIMITS = { entries: 1000, entryBytes: MIB, totalBytes: 10 * MIB };

type Files = Map<string, Buffer>;

/** `ankimcp setup anki`. */
export async function setupAddon(settings: Settings, questions?: Questions): Promise<void> {
  if (ankiBases(settings).length === 0) {
    throw new ConfigError(
      `Anki's data folder was not found${settings.ankiBase ? ` at ${settings.ankiBase}` : ''}. ` +
        `Open Anki once, or set ANKI_BASE to that folder. Or open ${addonFile(settings)} with Anki.`,
    );
  }
  const files = await packedFiles();
  for (const folder of ankiBases(settings).map((base) => new AddonFolder(base))) {
    if (await isCurrent(folder, files)) say(`The add-on is already up to date, in ${folder.path}.`);
    else await installIfAgreed(folder, files, questions);
  }
}

/** After a client's setup. A script that sets up a client may not expect the question, so silence is a no. */
export async function offerAddon(settings: Settings, questions?: Questions): Promise<void> {
  const files = await packedFiles();
  for (const folder of ankiBases(settings).map((base) => new AddonFolder(base))) {
    if (await isCurrent(folder, files)) continue;
    if (!questions) return say('To reach Anki through our add-on, which is faster, run: ankimcp setup anki');
    say('\nankimcp works best with its own add-on in Anki. Without it, Anki needs AnkiConnect.');
    await installIfAgreed(folder, files, questions).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      say('To install it later, run: ankimcp setup anki');
    });
  }
}

async function installIfAgreed(folder: AddonFolder, files: Files, questions?: Questions): Promise<void> {
  const replaced = folder.version ? `, in the place of ${folder.version}` : '';
  say(`This installs the ${PACKAGE_NAME} add-on ${VERSION} into ${folder.path}${replaced}.`);
  if (questions && !(await questions.confirm('Install it?'))) return say('The add-on was not installed.');
  await install(folder, files).catch((error: unknown) => {
    throw new ConfigError(`The add-on could not be written (${messageOf(error)}). Mend that, and try again.`);
  });
  say('Installed. Restart Anki, and its Tools menu will say "ankimcp is on".');
}

async function packedFiles(): Promise<Files> {
  const archive = await Archive.open(packedAddon(), LIMITS);
  try {
    const files: Files = new Map();
    for (const name of archive.names) files.set(name, await archive.read(name));
    return files;
  } finally {
    archive.close();
  }
}

async function isCurrent(folder: AddonFolder, files: Files): Promise<boolean> {
  for (const [name, content] of files) {
    const installed = await readFile(join(folder.path, name)).catch(() => undefined);
    if (!installed?.equals(content)) return false;
  }
  return !folder.meta.disabled;
}

/** In place, so that an Anki that is running keeps its user_files. */
async function install(folder: AddonFolder, files: Files): Promise<void> {
  const meta = { ...folder.meta, name: PACKAGE_NAME, human_version: VERSION, disabled: false };
  for (const [name, content] of [...files, ['meta.json', JSON.stringify(meta)] as const]) {
    const path = join(folder.path, name);
    await mkdir(dirname(path), { recursive: true });
    await writeWhole(path, content, { mode: 0o644, flush: false });
  }
  for (const name of await readdir(folder.path, { recursive: true })) {
    const isOutdated = /\.pyc?$/.test(name) && !files.has(name.replaceAll(sep, '/'));
    if (isOutdated && !name.startsWith('user_files')) await rm(join(folder.path, name));
  }
}
