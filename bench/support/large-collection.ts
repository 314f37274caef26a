import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { venvPython } from '../../test/support/anki';
import { tempFolder } from '../../test/support/folders';

/**
 * Builds a seeded collection, for `startAnki({ collection })`, and gives its path. It is removed on exit.
 * At scale 1 it has 20,000 Basic cards in 50 decks ("Biology", "Biology::Part 1", …), 200,000 reviews over
 * the year up to now, and FSRS on.
 */
export function buildLargeCollection(scale = 1): string {
  const file = join(tempFolder(), 'collection.anki2');
  execFileSync(venvPython, [join(__dirname, 'large_collection.py'), file, String(scale)], {
    stdio: 'inherit',
  });
  return file;
}
