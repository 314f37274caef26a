import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Scope } from '../../src/features/views/protocol';

export interface Appearance {
  dark: boolean;
  /** Absent where the size cannot be changed. */
  fullscreen?: boolean;
}

/** What the app begins with. */
export interface Opening {
  /** The cards that the assistant asked to have studied. */
  scope?: Scope;
  address?: string;
  /** Why there is no scope. */
  problem?: string;
  /** What `keep` was last given, if the app has been loaded again. */
  kept?: string;
}

/** The way to the server. */
export interface Link {
  callTool(name: string, args: Record<string, unknown>): Promise<CallToolResult>;
}

/** What surrounds the app: a chat that shows MCP Apps, or a browser tab. */
export interface Host extends Link {
  /** `onAddress` hears of the Back button. */
  start(onAddress: (address: string) => void): Promise<Opening>;
  /** Keeps the app's state through a reload. */
  keep(state: string): void;
  /** Puts the address where the user sees it. Absent where there is no such place. */
  showAddress?(address: string, replace: boolean): void;
  /** Replaces what the assistant knows about the sitting. */
  inform?(text: string): Promise<unknown>;
  /** Speaks in the chat for the user. Absent where there is no chat. */
  say?: (text: string) => Promise<void>;
  setFullscreen?(fullscreen: boolean): Promise<void>;
  setToken?(token: string): void;
}

/** The server wants its MCP_AUTH_TOKEN. */
export class TokenNeeded extends Error {}

export function textOf({ content }: CallToolResult): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join(' ');
}
