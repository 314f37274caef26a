import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Action, Replies, RequestFor, Scope } from '../../src/features/views/protocol';

export const VIEW_TOOL = 'study_view';

export interface Appearance {
  dark: boolean;
  /** Absent where the size cannot be changed. */
  fullscreen?: boolean;
}

export interface HostEvents {
  /** Without a scope, the user chooses one. `problem` says why there is none. */
  open(scope?: Scope, problem?: string): void;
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
  setToken?(token: string): void;
}

/** The server wants its MCP_AUTH_TOKEN. */
export class TokenNeeded extends Error {}

export async function ask<A extends Action>(
  host: Host,
  action: A,
  request: RequestFor<A>,
): Promise<Replies[A]> {
  const result = await host.callTool(VIEW_TOOL, { request: { action, ...request } });
  if (result.isError) throw new Error(textOf(result));
  return result.structuredContent as Replies[A];
}

export function textOf({ content }: CallToolResult): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join(' ');
}
