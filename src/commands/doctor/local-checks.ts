import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { StoreStatus } from '../../collection/store';
import type { Settings } from '../../config/settings';
import { type Check, ok, problem } from './check';

export function settingsCheck({ toolsets, readOnly }: Settings): Check {
  return ok('settings', `Toolsets: ${toolsets.join(', ')}${readOnly ? '. Read-only' : ''}`);
}

export function homeCheck({ home }: Settings): Check {
  return canWrite(home, 'folder')
    ? ok('home', home)
    : problem(
        'home',
        `${home} cannot be written to. Mend its permissions, or set ANKIMCP_HOME to another folder.`,
      );
}

export function databaseCheck(store: StoreStatus, settings: Settings): Check {
  if (store.problem !== undefined) {
    const optional = settings.usesAnki
      ? ' Only the built-in store needs it: --toolsets anki leaves that out.'
      : '';
    return problem('database', store.problem + optional);
  }
  if (store.kind === 'sqlite' && store.location && !canWrite(store.location, 'file')) {
    const advice = 'Mend its permissions, or set SRS_DB to another file.';
    return problem('database', `${store.location} cannot be written to. ${advice}`);
  }
  return ok('database', `${store.location}. Cards in the built-in store: ${store.cards}`);
}

/** Whether it could be written to, or created. Nothing is. */
function canWrite(path: string, kind: 'file' | 'folder'): boolean {
  if (!existsSync(path)) return dirname(path) !== path && canWrite(dirname(path), 'folder');
  try {
    accessSync(path, constants.W_OK);
    return statSync(path).isDirectory() === (kind === 'folder');
  } catch {
    return false;
  }
}
