import {
  CLIENT_INFO_META_KEY,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Implementation,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type Host, hostNamed } from '../config/hosts';
import type { Settings } from '../config/settings';
import type { Application } from './application';
import { instructionsFor } from './instructions';
import { type Catalogue, chosenOf, publishedFor } from './listing';
import { getPrompt, promptOf } from './prompts';
import { readResource, resourcesOf, templatesOf } from './resources';

/** Makes the server for one connection, or for one request where there is none. That may have a name on it. */
export type ServerFactory = (clientName?: string) => Server;

/** A way in: stdio, HTTP or the tunnel. */
export interface Transport {
  start(serverFor: ServerFactory): Promise<void> | void;
  close(): Promise<void>;
}

/** Answers all of MCP from the catalogue, and asks for the application only when a tool is called. */
export function serverFactory(
  settings: Settings,
  { tools: all, skills }: Catalogue,
  application: () => Promise<Application>,
): ServerFactory {
  const tools = chosenOf(all, settings);
  const names = tools.map(({ published }) => published.name);
  const pages = [...new Set(tools.flatMap(({ page }) => page ?? []))];

  return (clientName) => {
    const server = new Server(
      { name: settings.serverName, version: settings.serverVersion },
      {
        capabilities: { tools: {}, prompts: {}, resources: {}, logging: {} },
        instructions: instructionsFor(settings, names),
      },
    );
    const hostOf = (context: ServerContext): Host =>
      hostNamed((envelopeOf(context)[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name ?? clientName);

    server.setRequestHandler('tools/list', (_, context) => ({
      tools: tools.map((tool) => publishedFor(hostOf(context), tool)),
    }));
    server.setRequestHandler('tools/call', async (request, context) => {
      const capabilities =
        envelopeOf(context)[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
      return (await application()).call(request, context, { host: hostOf(context), capabilities });
    });
    server.setRequestHandler('prompts/list', (_, context) => ({
      prompts: skills.map((skill) => promptOf(skill, hostOf(context))),
    }));
    server.setRequestHandler('prompts/get', ({ params }) => getPrompt(skills, params.name, params.arguments));
    server.setRequestHandler('resources/list', () => ({ resources: resourcesOf(pages) }));
    server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: templatesOf(pages) }));
    server.setRequestHandler('resources/read', ({ params }) => readResource(pages, params.uri));
    return server;
  };
}

interface Envelope {
  [CLIENT_INFO_META_KEY]?: Implementation;
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

/** Since 2026 a client says in every request what an older one says once, as it connects. */
const envelopeOf = ({ mcpReq }: ServerContext): Envelope => mcpReq.envelope ?? {};
