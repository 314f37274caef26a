import { readFile } from 'node:fs/promises';
import type { ReadResourceResult } from '@modelcontextprotocol/server';
import type { Type } from '@nestjs/common';
import { McpController, Resource } from '@rekog/mcp-nest';
import { uniq } from 'es-toolkit';
import { packagePath } from '../config/package';

/** The pages that a host with MCP Apps shows beside a tool's result. scripts/build-view.mjs makes them. */
const PAGES = {
  study: 'The page that the study tool opens.',
};
export type PageName = keyof typeof PAGES;

export const pageUri = (page: PageName): string => `ui://ankimcp/${page}`;

export function readPage(page: PageName): Promise<string> {
  return readFile(packagePath('dist', `${page}.html`), 'utf8');
}

/** A resource for each page that one of these tools opens. */
export function pageResources(tools: { page?: PageName }[]): Type[] {
  return uniq(tools.flatMap(({ page }) => page ?? [])).map(pageResource);
}

function pageResource(page: PageName): Type {
  const resource = {
    uri: pageUri(page),
    mimeType: 'text/html;profile=mcp-app',
    // With no `csp`, the host allows the page no network at all.
    _meta: { ui: { prefersBorder: true } },
  };

  @McpController()
  class PageController {
    @Resource({ ...resource, name: `${page}-view`, description: PAGES[page] })
    async read(): Promise<ReadResourceResult> {
      return { contents: [{ ...resource, text: await readPage(page) }] };
    }
  }
  return PageController;
}
