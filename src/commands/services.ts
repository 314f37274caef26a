import type { INestApplicationContext } from '@nestjs/common';
import { AnkiCollection } from '../collection/anki';
import { Settings } from '../config/settings';
import { startApplication } from '../mcp/application';
import { complain } from './terminal';

const ACTIVITY_POLL_MS = 500;

/** Runs a command's work on the server's services. A person is watching, so long waits are told in plain words. */
export async function withServices<T>(
  settings: Settings,
  work: (services: INestApplicationContext) => Promise<T>,
): Promise<T> {
  const logLevel = settings.logLevel === 'info' ? 'warn' : settings.logLevel;
  const server = await startApplication(new Settings({ ...settings, logLevel }));
  const anki = server.app.get(AnkiCollection);
  let shown: string | undefined;
  // The first use of --collection installs Anki's engine, which would look like a hang.
  const timer = setInterval(() => {
    const activity = anki.activity();
    if (activity && activity !== shown) complain(activity);
    shown = activity;
  }, ACTIVITY_POLL_MS);
  try {
    return await work(server.app);
  } finally {
    clearInterval(timer);
    await server.stop();
  }
}
