import { AsyncLocalStorage } from 'node:async_hooks';
import { ConfigError } from '../errors';
import type { Settings } from './settings';

// Read-only mode holds for the whole server, or for one call by an assistant that may only study.

const studyingOnly = new AsyncLocalStorage<true>();

export function asStudyingOnly<T>(call: () => T): T {
  return studyingOnly.run(true, call);
}

/** Whether the call under way may only read and study. */
export function isReadOnly(settings: Settings): boolean {
  return settings.readOnly || studyingOnly.getStore() === true;
}

export function refuseIfReadOnly(settings: Settings, what: string): void {
  if (!isReadOnly(settings)) return;
  const reason = settings.readOnly
    ? 'the server is in read-only mode. To allow changes, restart it without --read-only (READ_ONLY).'
    : 'this assistant was connected for studying only, which is read-only. To allow changes, the user must connect it again and choose "Study and edit".';
  throw new ConfigError(`${what} is refused: ${reason}`);
}
