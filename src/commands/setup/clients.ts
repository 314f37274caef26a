import { existsSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { without } from 'es-toolkit';
import { type Computer, pathOn, settingsPath } from '../../config/user-folders';
import { TOOLSETS } from '../../config/variables';
import type { ClientName } from './client-names';

export interface Client {
  title: string;
  /** The key under which its configuration lists servers. */
  section: string;
  /** What an entry needs besides its command. */
  extras?: Record<string, string>;
  /** What stands in for the toolsets "all" and "anki", in a client that takes only so many tools. */
  fewerToolsets?: Record<string, string>;
  /** Where its configuration may be, with the usual place last. */
  files(computer: Computer): string[];
  /** What to do before the file is written. */
  first?: string;
  restart: string;
}

const CLINE_FILE = ['settings', 'cline_mcp_settings.json'];

export const CLIENTS: Record<ClientName, Client> = {
  'claude-desktop': {
    title: 'Claude Desktop',
    section: 'mcpServers',
    files: (computer) =>
      [...packagedClaudeFolders(computer), settingsPath(computer, 'Claude')].map((folder) =>
        pathOn(computer, folder, 'claude_desktop_config.json'),
      ),
    first:
      'Quit Claude Desktop first, from its menu (closing the window is not enough). While it runs, it can write over this file.',
    restart:
      'Now open Claude Desktop. If it was still running and does not list ankimcp, quit it and run this again.',
  },
  'claude-code': {
    title: 'Claude Code',
    section: 'mcpServers',
    extras: { type: 'stdio' },
    files: (computer) => [pathOn(computer, computer.env.CLAUDE_CONFIG_DIR || computer.home, '.claude.json')],
    restart: 'Start Claude Code again. /mcp lists its servers.',
  },
  cursor: {
    title: 'Cursor',
    // It takes fewer than 80, so the tools that drive Anki's windows are left out. Notes take media anyway.
    fewerToolsets: {
      all: without(TOOLSETS, 'anki', 'gui', 'media').join(','),
      anki: without(TOOLSETS, 'anki', 'gui', 'store').join(','),
    },
    section: 'mcpServers',
    files: (computer) => [pathOn(computer, computer.home, '.cursor', 'mcp.json')],
    restart: 'Restart Cursor.',
  },
  cline: {
    title: 'Cline',
    section: 'mcpServers',
    files: (computer) => [
      pathOn(computer, computer.home, '.cline', 'data', ...CLINE_FILE),
      settingsPath(computer, 'Code', 'User', 'globalStorage', 'saoudrizwan.claude-dev', ...CLINE_FILE),
    ],
    restart: 'Restart Cline, and look for ankimcp among its MCP servers.',
  },
  zed: {
    title: 'Zed',
    section: 'context_servers',
    files: (computer) => [
      computer.platform === 'darwin'
        ? pathOn(computer, computer.home, '.config', 'zed', 'settings.json')
        : settingsPath(computer, computer.platform === 'win32' ? 'Zed' : 'zed', 'settings.json'),
    ],
    restart: 'Restart Zed.',
  },
  vscode: {
    title: 'VS Code',
    section: 'servers',
    extras: { type: 'stdio' },
    files: (computer) => [settingsPath(computer, 'Code', 'User', 'mcp.json')],
    restart: 'In VS Code, run "MCP: List Servers" and start ankimcp.',
  },
};

/** The first of these files that exists, else the first whose folder does, else the usual one. */
export function likeliestFile(files: string[]): string {
  return (
    files.find((file) => existsSync(file)) ?? files.find((file) => existsSync(dirname(file))) ?? files.at(-1)!
  );
}

/** Installed as an MSIX package, Claude for Windows reads a private copy of its folder. */
function packagedClaudeFolders(computer: Computer): string[] {
  if (computer.platform !== 'win32' || !computer.env.LOCALAPPDATA) return [];
  const packages = pathOn(computer, computer.env.LOCALAPPDATA, 'Packages');
  return (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => pathOn(computer, packages, name, 'LocalCache', 'Roaming', 'Claude'));
}
