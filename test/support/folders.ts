import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const root = join(__dirname, '..', '..');

export const fixturePath = (...parts: string[]) => join(root, 'test', 'fixtures', ...parts);

/** The folder that holds this run's temporary folders. jest calls this first, and its workers inherit it. */
export default function runFolder() {
  if (!process.env.TEST_RUN_FOLDER) {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ankimcp-')));
    process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    process.env.TEST_RUN_FOLDER = folder;
    // So that no default leads to the user's own Anki.
    process.env.ANKI_BASE = join(folder, 'no-anki');
  }
  return process.env.TEST_RUN_FOLDER;
}

/** An empty folder that is removed when the run ends. */
export const tempFolder = () => mkdtempSync(join(runFolder(), 'test-'));

/** Copies a file or a folder. Without a filter, Node 22 for Windows crashes or copies nothing where a path has accents. */
export const copy = (from: string, to: string, filter: (path: string) => boolean = () => true) =>
  cpSync(from, to, { recursive: true, filter });
