import * as os from 'node:os';
import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  type Resource,
  type ResourceTemplateType,
} from '@modelcontextprotocol/server';
import { type PageName, PAGES, pageUri, plainUri, readPage } from '../toolkit/pages';

const SYSTEM = {
  uri: 'system://info',
  mimeType: 'application/json',
  name: 'system-info',
  description: 'The computer and Node version that the server runs on.',
};

// With no `csp`, the host allows the page no network at all.
const AS_APP = { mimeType: 'text/html;profile=mcp-app', _meta: { ui: { prefersBorder: true } } };

const about = (page: PageName): Omit<Resource, 'uri'> => ({
  name: `${page}-view`,
  description: PAGES[page],
  ...AS_APP,
});

export function resourcesOf(pages: PageName[]): Resource[] {
  return [
    SYSTEM,
    ...pages.flatMap((page) => [pageUri(page), plainUri(page)].map((uri) => ({ ...about(page), uri }))),
  ];
}

/** A host may hold an older list of tools, so every earlier address gives today's page too. */
export function templatesOf(pages: PageName[]): ResourceTemplateType[] {
  return pages.map((page) => ({ ...about(page), uriTemplate: `${plainUri(page)}/{hash}` }));
}

export async function readResource(pages: PageName[], uri: string): Promise<ReadResourceResult> {
  if (uri === SYSTEM.uri)
    return { contents: [{ uri, mimeType: SYSTEM.mimeType, text: JSON.stringify(systemInfo()) }] };
  const page = pages.find((each) => `${uri}/`.startsWith(`${plainUri(each)}/`));
  if (!page) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown resource: ${uri}`);
  return { contents: [{ uri, ...AS_APP, text: await readPage(page) }] };
}

function systemInfo(): object {
  return {
    platform: os.platform(),
    release: os.release(),
    type: os.type(),
    arch: os.arch(),
    cpus: os.availableParallelism(),
    totalMemory: os.totalmem(),
    freeMemory: os.freemem(),
    uptime: os.uptime(),
    nodeVersion: process.version,
    env: { NODE_ENV: process.env.NODE_ENV },
  };
}
