import { readFile } from 'node:fs/promises';
import type { ReadResourceResult } from '@modelcontextprotocol/server';
import { McpController, Resource } from '@rekog/mcp-nest';
import { packagePath } from '../../config/package';

export const PAGE_URI = 'ui://ankimcp/study';

const resource = {
  uri: PAGE_URI,
  mimeType: 'text/html;profile=mcp-app',
  // With no `csp`, the host allows the page no network at all.
  _meta: { ui: { prefersBorder: true } },
};

/** The whole view, as scripts/build-view.mjs made it. */
export function readPage(): Promise<string> {
  return readFile(packagePath('dist', 'study.html'), 'utf8');
}

@McpController()
export class StudyPage {
  @Resource({ ...resource, name: 'study-view', description: 'The page that the study tool opens.' })
  async read(): Promise<ReadResourceResult> {
    return { contents: [{ ...resource, text: await readPage() }] };
  }
}
