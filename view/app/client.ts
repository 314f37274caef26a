import { signal } from '@preact/signals';
import type { Action, Replies, RequestFor } from '../../src/features/views/protocol';
import { type Host, type Link, textOf, TokenNeeded } from '../hosts/host';
import { dataOf } from '../hosts/opening';
import { tellOnce } from './messages';
import { inPlainWords } from './plain-words';
import type { Tools, Written } from './tools';

// The app's one way to the server. `ask` is for what only the app needs, and `call` for the assistant's own tools.

const PATIENCE_MS = 20_000;
/** These take as long as the file or the collection is large. */
const LONG_WORK: Action[] = ['import', 'export', 'history', 'forecast', 'change'];
const LONG_PATIENCE_MS = 300_000;
const NO_ANSWER = 'ankimcp is not answering. Check that it and Anki are running.';

/** Set once, by the page's entry point. */
export let host: Link & Partial<Host>;

/** What to say beside the form that asks for the server's token, while it is needed. */
export const tokenNeeded = signal<string>();

/** The server's refusal, in a person's words. `asSaid` is in the assistant's, which name the ways round it. */
export class Refusal extends Error {
  constructor(readonly asSaid: string) {
    super(inPlainWords(asSaid));
  }
}

export function connect(to: typeof host): void {
  host = to;
}

export function ask<A extends Action>(action: A, request: RequestFor<A>): Promise<Replies[A]> {
  return send(
    'study_view',
    { request: { action, ...request } },
    LONG_WORK.includes(action) ? LONG_PATIENCE_MS : PATIENCE_MS,
  );
}

/** A write of these may be over a whole collection, and a server stops one after 20 s to say how far it is. */
export function call<N extends keyof Tools>(name: N, args: Tools[N]['args']): Promise<Tools[N]['result']> {
  return send(name, args, 3 * PATIENCE_MS);
}

/** Repeats a write that the server stopped part of the way. Each part is a change of its own. */
export async function callToEnd<N extends keyof Tools>(
  name: N,
  args: Tools[N]['args'],
): Promise<Tools[N]['result'][]> {
  const results: Tools[N]['result'][] = [];
  do results.push(await call(name, args));
  while ((results.at(-1) as Written).remaining);
  return results;
}

async function send<T>(tool: string, args: object, patience: number): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise<never>(
    (_, reject) => (timer = setTimeout(() => reject(new Error(NO_ANSWER)), patience)),
  );
  try {
    const result = await Promise.race([host.callTool(tool, { ...args }), silence]);
    if (result.isError) throw new Refusal(textOf(result));
    const data = dataOf<T & { notice?: string }>(result);
    if (data.notice) tellOnce(inPlainWords(data.notice, ''));
    return data as T;
  } catch (error) {
    if (error instanceof TokenNeeded) tokenNeeded.value = error.message;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
