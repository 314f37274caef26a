import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { chmod, rm, writeFile } from 'node:fs/promises';

const PATIENCE_MS = 5000;
const SMALL_BYTES = 65_536;
const PRIVATE = 0o600;

/** Windows refuses a rename for as long as a virus scanner or an indexer holds the file, so this tries again. */
export async function moveIntoPlace(draft: string, path: string): Promise<void> {
  const { default: fs } = await import('stubborn-fs');
  await fs.retry.rename({ timeout: PATIENCE_MS })(draft, path);
}

/** No reader, and no crash, ever meets half of the file. By default it is private, and flushed to disk. */
export async function writeWhole(
  path: string,
  content: string | Uint8Array | Iterable<string>,
  { mode = PRIVATE, flush = true } = {},
): Promise<void> {
  const draft = `${path}.${randomUUID()}.part`;
  try {
    // For a rating's record, three trips through the thread pool would take longer than writing it.
    if (!flush && typeof content === 'string' && content.length < SMALL_BYTES)
      writeFileSync(draft, content, { mode });
    else await writeFile(draft, content, { mode, flush });
    // The umask may have taken bits away.
    if (mode !== PRIVATE) await chmod(draft, mode);
    await moveIntoPlace(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
