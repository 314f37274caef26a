import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AnkiPackage } from '../../collection';
import type { ExportedNote } from '../../formats/writing/types';

const EXTENSIONS = { apkg: 'apkg', csv: 'csv', markdown: 'md', xlsx: 'xlsx' };
export type ExportFormat = keyof typeof EXTENSIONS;

export interface Exported {
  path: string;
  count: number;
  /** What the file lacks. */
  message?: string;
}

/** Has `write` make a file under a new name. Half a file must not pass for a backup, so a failure leaves none. */
export async function writeNewFile(
  folder: string,
  format: ExportFormat,
  write: (path: string) => Promise<Omit<Exported, 'path'>>,
): Promise<Exported> {
  const stamp = new Date().toISOString().slice(0, 19).replace(/[T:]/g, '-');
  const path = join(folder, `notes-${stamp}-${randomBytes(4).toString('hex')}.${EXTENSIONS[format]}`);
  try {
    return { path, ...(await write(path)) };
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

export async function writeText(notes: ExportedNote[], path: string, format: ExportFormat): Promise<number> {
  const text =
    format === 'csv'
      ? (await import('../../formats/writing/csv')).toCsv(notes)
      : await (await import('../../formats/writing/markdown')).toMarkdown(notes);
  await writeFile(path, text, { flag: 'wx', mode: 0o600 });
  return notes.length;
}

/** Replaces a package with a copy for someone else, who should not get its owner's reviews. */
export function withoutProgress({ path, count }: Exported): Promise<Exported> {
  return writeNewFile(dirname(path), 'apkg', (copy) =>
    AnkiPackage.with(path, async (opened) => {
      opened.forgetProgress();
      await opened.save(copy);
      return { count };
    }),
  ).finally(() => rm(path));
}
