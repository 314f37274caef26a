import type { Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { McpTransport, McpTransportContext } from '@rekog/mcp-nest';

/** One client on one connection, which may speak either generation of the protocol. */
export class StdioTransport implements McpTransport {
  readonly kind = 'stdio';
  private connection?: { close(): Promise<void> };

  constructor(private readonly wire: Transport) {}

  start(context: McpTransportContext): void {
    this.connection = serveStdio(
      ({ era }) => context.createBoundServer({ transport: this.kind, stateless: false, era }),
      {
        transport: this.wire,
      },
    );
  }

  async close(): Promise<void> {
    await this.connection?.close();
  }
}
