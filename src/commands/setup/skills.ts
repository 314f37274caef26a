import { mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { packagePath } from '../../config/package';
import { writeWhole } from '../../config/whole-file';
import { ConfigError, messageOf } from '../../errors';

/** In the heading of each of our skills. Someone who edits a copy takes it out, and the copy is then theirs. */
const OURS = /^ +author: ankimcp\s*$/m;

export interface SkillCopy {
  path: string;
  text: string;
}

/** Our skills that a client's folder lacks, or has in another version. Someone else's of the same name stays. */
export async function skillsToCopy(folder: string): Promise<SkillCopy[]> {
  const copies: SkillCopy[] = [];
  for (const entry of await readdir(packagePath('skills'), { withFileTypes: true })) {
    if (!entry.isDirectory()) continue;
    const path = join(folder, entry.name, 'SKILL.md');
    const text = await readFile(packagePath('skills', entry.name, 'SKILL.md'), 'utf8');
    const there = await readFile(path, 'utf8').catch(() => undefined);
    if (there === undefined || (there !== text && OURS.test(there))) copies.push({ path, text });
  }
  return copies;
}

export async function copySkills(copies: SkillCopy[]): Promise<void> {
  try {
    for (const { path, text } of copies) {
      await mkdir(dirname(path), { recursive: true });
      await writeWhole(path, text, { mode: 0o644, flush: false });
    }
  } catch (error) {
    throw new ConfigError(
      `The server is set up, but its skills could not be written (${messageOf(error)}). It works without them.`,
    );
  }
}
