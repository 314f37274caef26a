import type { ClientCapabilities } from '@modelcontextprotocol/server';
import type { McpContext } from '@rekog/mcp-nest';
import type { Host } from '../config/hosts';

/** Who is calling a tool. */
export interface Caller {
  host: Host;
  capabilities?: ClientCapabilities;
}

export const callerOf = (context: McpContext): Caller => context.getRawRequest<Caller>() as Caller;
