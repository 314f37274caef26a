import type { Connection } from '../state/connections';

type Consent = Pick<Connection, 'clientId' | 'name' | 'redirectUri' | 'studyingOnly'>;

/** Whether a new consent takes the place of an earlier one of the same account. */
export function replaces(next: Consent, earlier: Consent): boolean {
  // A computer has no redirect, and an account may have several.
  if (next.redirectUri === undefined) return false;
  const isSameClient = next.clientId === earlier.clientId;
  // A registration is one installation's own, where a metadata document serves them all.
  if (isSameClient && !URL.canParse(next.clientId)) return true;

  // An assistant that is connected again often registers anew, and so has another id.
  const looksAlike =
    next.name !== undefined && next.name === earlier.name && siteOf(next) === siteOf(earlier);
  if (!isSameClient && !looksAlike) return false;
  // One program may run on two of the user's devices. Those must not log each other out in turn.
  const isHosted = next.redirectUri.startsWith('https:');
  return isHosted || Boolean(next.studyingOnly) !== Boolean(earlier.studyingOnly);
}

/** A program on a device takes another port each time. */
function siteOf({ redirectUri = '' }: Consent): string | undefined {
  const url = URL.parse(redirectUri);
  return url ? `${url.protocol}//${url.hostname}` : undefined;
}
