import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Sitting } from '../record';
import { type Host, type HostEvents, TokenNeeded } from './host';

const TOKEN_KEY = 'ankimcp-token';
const STATE_VERSION = 1;

interface RpcReply {
  result?: CallToolResult;
  error?: { message: string };
}

/** The view at `/study`, where it is an MCP client of the server that sent it. */
export class BrowserHost implements Host {
  start(events: HostEvents): Promise<void> {
    const dark = matchMedia('(prefers-color-scheme: dark)');
    const follow = (): void => events.appearance({ dark: dark.matches });
    dark.addEventListener('change', follow);
    follow();
    addEventListener('popstate', () => events.resume(keptSitting()));
    events.resume(keptSitting());
    return Promise.resolve();
  }

  async callTool(name: string, args: Record<string, unknown>): Promise<CallToolResult> {
    const token = sessionStorage.getItem(TOKEN_KEY);
    const response = await fetch('mcp', {
      method: 'POST',
      headers: {
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name, arguments: args },
      }),
    }).catch(() => {
      throw new Error('ankimcp did not answer. Check that it is still running, then try again.');
    });
    if (response.status === 401) throw new TokenNeeded(token ? 'That is not the token.' : '');
    const { result, error } = (await response.json().catch(() => ({}))) as RpcReply;
    if (!result) throw new Error(error?.message ?? `ankimcp answered with status ${response.status}.`);
    return result;
  }

  /** A sitting is an entry in the tab's history, so it survives a reload and Back leads to the decks. */
  readonly keep = (sitting: Sitting | undefined): void => {
    if (sitting && !history.state) history.pushState({ version: STATE_VERSION, sitting }, '');
    else history.replaceState(sitting ? { version: STATE_VERSION, sitting } : null, '');
  };

  setToken(token: string): void {
    sessionStorage.setItem(TOKEN_KEY, token.trim());
  }
}

function keptSitting(): Sitting | undefined {
  const state = history.state as { version: number; sitting: Sitting } | null;
  return state?.version === STATE_VERSION ? state.sitting : undefined;
}
