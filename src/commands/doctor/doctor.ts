import type { Command } from 'commander';
import { AnkiCollection } from '../../collection/anki';
import { Store } from '../../collection/store';
import { VERSION } from '../../config/package';
import type { Settings } from '../../config/settings';
import { ConfigError } from '../../errors';
import { AnkiStatusService } from '../../features/status';
import { settingsFor } from '../flags';
import { withServices } from '../services';
import { say } from '../terminal';
import { collectionChecks, desktopChecks } from './anki-checks';
import { type Check, ok, problem } from './check';
import { databaseCheck, homeCheck, settingsCheck } from './local-checks';
import { loginCheck } from './login-check';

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
  await withServices(settings, async (services) => {
    if (settings.usesAnki) {
      const anki = services.get(AnkiCollection);
      const status = await services.get(AnkiStatusService).check();
      checks.push(
        ...(settings.collection ? collectionChecks(status) : await desktopChecks(status, anki, settings)),
      );
    }
    if (settings.usesStore) checks.push(databaseCheck(await services.get(Store).status(), settings));
  });
  return [...checks, await loginCheck(settings)];
}

function report(checks: Check[], works: boolean): string {
  const lines = checks.map(({ name, status, detail }) => {
    const label = status === 'problem' ? 'PROBLEM' : status;
    return `${label.padEnd(9)}${name.padEnd(12)}${detail}`;
  });
  const verdict = works ? 'Everything that is configured works.' : 'Mend each problem, then run this again.';
  return [`ankimcp ${VERSION}`, '', ...lines, '', verdict].join('\n');
}
