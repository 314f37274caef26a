import { existsSync, readFileSync } from 'node:fs';
import type { ReadResourceResult } from '@modelcontextprotocol/server';
import type { Type } from '@nestjs/common';
import { Payload } from '@nestjs/microservices';
import { McpController, Resource, ResourceTemplate } from '@rekog/mcp-nest';
import { uniq } from 'es-toolkit';
import { packagePath, readPacked } from '../config/package';

/** The pages that a host with MCP Apps shows beside a tool's result. scripts/build-view.mjs makes them. */
const PAGES = {
  proposal: 'The page where the user approves the drafts of propose_notes.',
  study: 'The page that the study tool opens.',
  charts: 'The chart beside a forecast, a plan or the review history.',
};
export type PageName = keyof typeof PAGES;

const HASHES_FILE = packagePath('dist', 'pages.json');
const HASHES = (existsSync(HASHES_FILE) ? JSON.parse(readFileSync(HASHES_FILE, 'utf8')) : {}) as Record<
  string,
  string
>;

/** ChatGPT keeps a page for as long as its address stays the same, so the address has a hash of the page. */
export const pageUri = (page: PageName): string => `ui://ankimcp/${page}/${HASHES[page] ?? 'unbuilt'}`;

export async function readPage(page: PageName): Promise<string> {
  const pages = JSON.parse(String(await readPacked('html.json'))) as Record<PageName, string>;
  return pages[page];
}

/** A resource for each page that one of these tools opens. */
export function pageResources(tools: { page?: PageName }[]): Type[] {
  return uniq(tools.flatMap(({ page }) => page ?? [])).map(pageResource);
}

function pageResource(page: PageName): Type {
  const resource = {
    name: `${page}-view`,
    description: PAGES[page],
    mimeType: 'text/html;profile=mcp-app',
    // With no `csp`, the host allows the page no network at all.
    _meta: { ui: { prefersBorder: true } },
  };
  const plainUri = `ui://ankimcp/${page}`;
  const serve = async (uri: string): Promise<ReadResourceResult> => ({
    contents: [{ uri, mimeType: resource.mimeType, _meta: resource._meta, text: await readPage(page) }],
  });

  /** A host may hold an older list of tools, so every earlier address gives today's page too. */
  @McpController()
  class PageController {
    @Resource({ ...resource, uri: pageUri(page) })
    current(): Promise<ReadResourceResult> {
      return serve(pageUri(page));
    }

    @Resource({ ...resource, uri: plainUri })
    plain(): Promise<ReadResourceResult> {
      return serve(plainUri);
    }

    @ResourceTemplate({ ...resource, uriTemplate: `${plainUri}/{hash}` })
    earlier(@Payload() { hash }: { hash: string }): Promise<ReadResourceResult> {
      return serve(`${plainUri}/${hash}`);
    }
  }
  return PageController;
}
