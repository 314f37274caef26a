import { existsSync, readFileSync } from 'node:fs';
import { packagePath, readPacked } from '../config/package';

/** The pages that a host with MCP Apps shows beside a tool's result. scripts/build-view.mjs makes them. */
export const PAGES = {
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

export const plainUri = (page: PageName): string => `ui://ankimcp/${page}`;

/** ChatGPT keeps a page for as long as its address stays the same, so the address has a hash of the page. */
export const pageUri = (page: PageName): string => `${plainUri(page)}/${HASHES[page] ?? 'unbuilt'}`;

export async function readPage(page: PageName): Promise<string> {
  const pages = JSON.parse(String(await readPacked('html.json'))) as Record<PageName, string>;
  return pages[page];
}
