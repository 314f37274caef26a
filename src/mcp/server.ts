import 'reflect-metadata';
import type { INestMicroservice } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { McpStrategy, type McpTransport } from '@rekog/mcp-nest';
import { Logger } from 'nestjs-pino';
import type { Settings } from '../config/settings';
import { ToolRunner } from '../toolkit';
import { instructionsFor } from './instructions';
import { McpModule } from './mcp.module';

export interface RunningServer {
  app: INestMicroservice;
  /** Lets the calls under way finish, then closes the transport and every service. */
  stop(): Promise<void>;
}

/** With no transport, the services alone are started, as commands need. */
export async function startServer(settings: Settings, transport?: McpTransport): Promise<RunningServer> {
  const strategy = new McpStrategy({
    name: settings.serverName,
    version: settings.serverVersion,
    instructions: () => instructionsFor(settings),
    capabilities: { tools: {}, prompts: {}, resources: {} },
    transports: transport ? [transport] : [],
    logging: false,
  });
  // mcp-nest has no option for this. It would mark every tool as needing no login, which is untrue behind a relay.
  Object.assign(strategy['authService'] as object, { generateSecuritySchemes: () => [] });
  const app = await NestFactory.createMicroservice(McpModule.with(settings), {
    strategy,
    logger: false,
    abortOnError: false,
  });
  try {
    await app.listen();
  } catch (error) {
    await app.close();
    throw error;
  }
  // Only now, so that Nest's account of its own start-up stays out of the log.
  app.useLogger(app.get(Logger));

  return {
    app,
    async stop() {
      await app.get(ToolRunner).idle();
      await app.close();
    },
  };
}
