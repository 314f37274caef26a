import 'reflect-metadata';
import type { CallToolRequest, CallToolResult, McpServer, ServerContext } from '@modelcontextprotocol/server';
import type { INestMicroservice } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { McpStrategy, type McpTransportContext } from '@rekog/mcp-nest';
import { Logger } from 'nestjs-pino';
import type { Settings } from '../config/settings';
import { type Caller, ToolRunner } from '../toolkit';
import { McpModule } from './mcp.module';

type CallHandler = (request: CallToolRequest, context: ServerContext) => Promise<CallToolResult>;

/** The tools, and the services behind them. */
export interface Application {
  app: INestMicroservice;
  call(request: CallToolRequest, context: ServerContext, caller: Caller): Promise<CallToolResult>;
  /** Lets the calls under way finish. Then it closes every service, after whatever `first` closes. */
  stop(first?: () => Promise<void>): Promise<void>;
}

export async function startApplication(settings: Settings): Promise<Application> {
  let tools: McpTransportContext;
  const strategy = new McpStrategy({
    name: settings.serverName,
    version: settings.serverVersion,
    transports: [{ kind: 'stdio', start: (context) => void (tools = context), close: () => undefined }],
    logging: false,
  });
  const app = await NestFactory.createMicroservice(McpModule.with(settings), {
    strategy,
    logger: false,
    abortOnError: false,
  });
  await app.listen();
  // Only now, so that Nest's account of its own start-up stays out of the log.
  app.useLogger(app.get(Logger));

  return {
    app,
    call: (request, context, caller) => callHandlerOf(tools, caller)(request, context),
    async stop(first) {
      await app.get(ToolRunner).idle();
      await first?.();
      await app.close();
    },
  };
}

/** mcp-nest gives out its handlers only by setting them on a server. `caller` becomes the tool's raw request. */
function callHandlerOf(tools: McpTransportContext, caller: Caller): CallHandler {
  const handlers = new Map<string, CallHandler>();
  const taker = { server: { setRequestHandler: handlers.set.bind(handlers) } };
  tools.bindRequestHandlers(taker as unknown as McpServer, { transport: 'stdio', stateless: true }, caller);
  return handlers.get('tools/call') as CallHandler;
}
