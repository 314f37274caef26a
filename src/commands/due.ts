import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from 'es-toolkit';
import { allDecks, type Collection, deckCounts, isTopLevel, linkFor, todaysTotal } from '../collection';
import { AnkiCollection } from '../collection/anki';
import { collectionPath } from '../collection/anki/links/engine/collection-path';
import { ownEnvironment } from '../collection/anki/links/engine/python';
import { Store } from '../collection/store';
import { Settings } from '../config/settings';
import { count } from '../wording';
import { say } from './terminal';

/** It runs as a shell or an assistant starts, which must not wait for an Anki that hangs. */
const PATIENCE_MS = 2000;

/** `ankimcp due`. It starts no application, creates nothing, and says nothing of what it cannot reach. */
export async function printDue(settings: Settings, isHook: boolean): Promise<void> {
  const counts = [settings.usesAnki ? inAnki(settings) : 0, settings.usesStore ? inStore(settings) : 0];
  const due = sum(
    await Promise.all(counts.map((each) => Promise.race([each, sleep(PATIENCE_MS, 0)]).catch(() => 0))),
  );
  const line = `${count(due, 'card')} due`;
  if (due > 0) say(isHook ? hookOutput(line) : line);
  // The engine, if there is one, closes its collection as its input ends.
  process.stdout.write('', () => process.exit());
}

async function inAnki(given: Settings): Promise<number> {
  const isReady =
    existsSync(collectionPath(given).file) && Boolean(given.ankiPython ?? existsSync(ownEnvironment(given)));
  if (given.collection && !isReady) return 0;
  const settings = new Settings({
    ...given,
    syncUrl: undefined,
    syncUser: undefined,
    syncPassword: undefined,
  });
  return dueIn(new AnkiCollection(linkFor(settings), settings));
}

async function inStore(settings: Settings): Promise<number> {
  const store = new Store(settings);
  return (await store.status()).cards ? dueIn(store).finally(() => store.onApplicationShutdown()) : 0;
}

async function dueIn(collection: Collection): Promise<number> {
  const roots = await deckCounts(collection, (await allDecks(collection)).filter(isTopLevel));
  return sum(Object.values(todaysTotal(roots)));
}

/** Claude Code, Codex and Gemini CLI show the user the one, and give the model the other. */
function hookOutput(line: string): string {
  return JSON.stringify({
    systemMessage: `Flashcards: ${line}`,
    hookSpecificOutput: {
      hookEventName: 'SessionStart',
      additionalContext: `The user's flashcards (ankimcp): ${line}.`,
    },
  });
}
