import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Action, Replies, RequestFor, Scope } from '../../src/features/views/protocol';
import type { Sitting } from '../record';

export const VIEW_TOOL = 'study_view';
/** Every request is safe to repeat, so giving up on a slow one costs nothing. */
const PATIENCE_MS = 20_000;
/** These take as long as the file or the collection is large. */
const LONG_WORK: Action[] = ['import', 'export', 'history', 'forecast'];
const LONG_PATIENCE_MS = 300_000;
const NO_ANSWER = 'ankimcp is not answering. Check that it and Anki are running.';

export interface Appearance {
  dark: boolean;
  /** Absent where the size cannot be changed. */
  fullscreen?: boolean;
}

export interface HostEvents {
  /** Without a scope, the user chooses one. `problem` says why there is none. */
  open(scope?: Scope, problem?: string): void;
  openPage(name: string): void;
  /** Back to a sitting that the host kept, or without one to the decks. */
  resume(sitting?: Sitting): void;
  appearance(appearance: Appearance): void;
}

/** What surrounds the view: a chat that shows MCP Apps, or a browser tab. */
export interface Host {
  start(events: HostEvents): Promise<void>;
  callTool(name: string, args: Record<string, unknown>): Promise<CallToolResult>;
  /** Replaces what the assistant knows about the sitting. */
  inform?(text: string): Promise<unknown>;
  /** Speaks in the chat for the user. Absent where there is no chat. */
  say?: (text: string) => Promise<void>;
  setFullscreen?(fullscreen: boolean): Promise<void>;
  /** Keeps the sitting through a reload. Where the host cannot, the server does. */
  keep?: (sitting: Sitting | undefined) => void;
  setToken?(token: string): void;
}

/** The server wants its MCP_AUTH_TOKEN. */
export class TokenNeeded extends Error {}

export type Ask = <A extends Action>(action: A, request: RequestFor<A>) => Promise<Replies[A]>;

/** `onNotice` gets what the server says beside a reply, such as that sync is failing. */
export function askerOf(host: Pick<Host, 'callTool'>, onNotice: (notice: string) => void): Ask {
  return async <A extends Action>(action: A, request: RequestFor<A>) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const silence = new Promise<never>((_, reject) => {
      const patience = LONG_WORK.includes(action) ? LONG_PATIENCE_MS : PATIENCE_MS;
      timer = setTimeout(() => reject(new Error(NO_ANSWER)), patience);
    });
    const call = host.callTool(VIEW_TOOL, { request: { action, ...request } });
    const result = await Promise.race([call, silence]).finally(() => clearTimeout(timer));
    if (result.isError) throw new Error(textOf(result));
    const reply = result.structuredContent as Replies[A] & { notice?: string };
    if (reply.notice) onNotice(reply.notice);
    return reply;
  };
}

export function textOf({ content }: CallToolResult): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join(' ');
}
