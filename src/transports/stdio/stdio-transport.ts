import type { Transport as Wire } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { ServerFactory, Transport } from '../../mcp/protocol';

/** One client on one connection, which may speak either generation of the protocol. */
export class StdioTransport implements Transport {
  private connection?: { close(): Promise<void> };

  constructor(private readonly wire: Wire) {}

  start(serverFor: ServerFactory): void {
    this.connection = serveStdio(() => serverFor(), { transport: this.wire });
  }

  async close(): Promise<void> {
    await this.connection?.close();
  }
}
