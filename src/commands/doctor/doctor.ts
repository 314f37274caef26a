import type { Command } from 'commander';
import { AnkiClient } from '../../anki/anki-client';
import { VERSION } from '../../config/package';
import type { Settings } from '../../config/settings';
import { ConfigError } from '../../errors';
import { type AnkiStatus, AnkiStatusService } from '../../features/status/anki-status.service';
import { CardStore } from '../../features/store/card-store';
import { startServer } from '../../mcp/server';
import { settingsFor } from '../flags';
import { complain, say } from '../terminal';
import { collectionChecks, desktopChecks } from './anki-checks';
import { type Check, ok, problem } from './check';
import { databaseCheck, homeCheck, loginCheck, settingsCheck } from './local-checks';

const ACTIVITY_POLL_MS = 2000;

export async function doctor(command: Command, json: boolean): Promise<void> {
  // The launcher has already turned away a Node that is too old.
  const checks = [ok('node', `${process.versions.node} at ${process.execPath}`)];
  try {
    checks.push(...(await checksFor(settingsFor(command))));
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    checks.push(problem('settings', error.message));
  }

  const works = checks.every(({ status }) => status !== 'problem');
  say(json ? JSON.stringify({ ok: works, version: VERSION, checks }, null, 2) : report(checks, works));
  if (!works) process.exitCode = 1;
}

async function checksFor(settings: Settings): Promise<Check[]> {
  const checks = [settingsCheck(settings), homeCheck(settings)];
  const server = await startServer(settings);
  try {
    if (settings.usesAnki) {
      const anki = server.app.get(AnkiClient);
      const status = await showingActivity(anki, server.app.get(AnkiStatusService).check());
      checks.push(
        ...(settings.collection ? collectionChecks(status) : await desktopChecks(status, anki, settings)),
      );
    }
    if (settings.usesStore) checks.push(databaseCheck(await server.app.get(CardStore).status(), settings));
  } finally {
    await server.stop();
  }
  return [...checks, await loginCheck(settings)];
}

/** The first use of --collection installs Anki's engine, which would look like a hang. */
function showingActivity(anki: AnkiClient, status: Promise<AnkiStatus>): Promise<AnkiStatus> {
  let shown: string | undefined;
  const timer = setInterval(() => {
    const activity = anki.activity();
    if (activity && activity !== shown) complain(activity);
    shown = activity;
  }, ACTIVITY_POLL_MS);
  return status.finally(() => clearInterval(timer));
}

function report(checks: Check[], works: boolean): string {
  const lines = checks.map(({ name, status, detail }) => {
    const label = status === 'problem' ? 'PROBLEM' : status;
    return `${label.padEnd(9)}${name.padEnd(12)}${detail}`;
  });
  const verdict = works ? 'Everything that is configured works.' : 'Mend each problem, then run this again.';
  return [`ankimcp ${VERSION}`, '', ...lines, '', verdict].join('\n');
}
