import type { CallToolResult } from '@modelcontextprotocol/client';
import { appearance } from '../app/appearance';
import { type Host, type Opening, TokenNeeded } from './host';

const TOKEN_KEY = 'ankimcp-token';
const STATE_KEY = 'ankimcp-state-1';
/** So that a phone can put the app on its home screen. The server has both beside the page. */
const LINKS = { manifest: 'study/manifest.json', 'apple-touch-icon': 'study/icon.png' };

interface RpcReply {
  result?: CallToolResult;
  error?: { message: string };
}

/** The app at `/study`, where it is an MCP client of the server that sent it. Its own address follows the `#`. */
export class BrowserHost implements Host {
  start(onAddress: (address: string) => void): Promise<Opening> {
    const dark = matchMedia('(prefers-color-scheme: dark)');
    const follow = (): void => void (appearance.value = { dark: dark.matches });
    dark.addEventListener('change', follow);
    follow();
    for (const [rel, href] of Object.entries(LINKS))
      document.head.append(Object.assign(document.createElement('link'), { rel, href }));

    const address = (): string => location.hash.replace(/^#?\/?/, '/');
    addEventListener('popstate', () => onAddress(address()));
    return Promise.resolve({ address: address(), kept: sessionStorage.getItem(STATE_KEY) ?? undefined });
  }

  showAddress(address: string, replace: boolean): void {
    history[replace ? 'replaceState' : 'pushState'](
      null,
      '',
      address === '/' ? location.pathname : `#${address}`,
    );
  }

  keep(state: string): void {
    sessionStorage.setItem(STATE_KEY, state);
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

  setToken(token: string): void {
    sessionStorage.setItem(TOKEN_KEY, token.trim());
  }
}
