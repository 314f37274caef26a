import type { IncomingHttpHeaders } from 'node:http';

// Our addition to the protocol: a header in which a tunnel client says what it is. Older clients send none.

const HEADER = 'ankimcp-client';
const MAX_LENGTH = 80;

export interface Introduction {
  /** The computer's name, for the account page. */
  name?: string;
  /** Whether it keeps to `studyingOnly` in a request. */
  limitsCalls: boolean;
  /** Names this run of the client, which carries out a `repeatable` request only once. */
  run?: string;
}

export function introductionHeaders(name: string, run: string): Record<string, string> {
  return { [HEADER]: new URLSearchParams({ name, run, limits: 'studying' }).toString() };
}

export function readIntroduction(headers: IncomingHttpHeaders): Introduction {
  const said = new URLSearchParams(String(headers[HEADER] ?? ''));
  return {
    name: said.get('name')?.slice(0, MAX_LENGTH),
    limitsCalls: said.getAll('limits').includes('studying'),
    run: said.get('run')?.slice(0, MAX_LENGTH),
  };
}
