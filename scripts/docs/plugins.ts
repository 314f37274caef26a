import { description, keywords, license, mcpName, name, version } from '../../package.json';
import { VARIABLES } from '../../src/config/variables';

// The package is also a plugin, in each host's own form. All of them come from package.json and this file.

const about = { name, version, description, author: { name: 'The ankimcp contributors' }, license, keywords };
const HOOK = { title: 'Say how many cards are due', description: VARIABLES.dueHook.about };

const DUE_PLUGIN = {
  name: `${name}-due`,
  description: 'For Codex: the hook that says how many cards are due',
};

const atStart = (command: string): object => ({
  hooks: {
    SessionStart: [{ matcher: 'startup', hooks: [{ type: 'command', command: `${command} due --hook` }] }],
  },
});
const serverIn = (root: string): object => ({ command: 'node', args: [`${root}/dist/cli.js`, '--stdio'] });

/** The text of each file, by its path. */
export function pluginFiles(): Record<string, string> {
  const files = {
    // Agent Plugins.
    'plugin.json': { $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json', ...about },
    'mcp.json': {
      $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json',
      mcpServers: { [name]: { type: 'stdio', ...serverIn('${PLUGIN_ROOT}') } },
    },
    '.claude-plugin/plugin.json': {
      ...about,
      mcpServers: { [name]: serverIn('${CLAUDE_PLUGIN_ROOT}') },
      userConfig: { due_hook: { type: 'boolean', ...HOOK, default: false } },
    },
    // Claude Code and Codex install only from a marketplace, and both read this one.
    '.claude-plugin/marketplace.json': {
      name,
      description,
      owner: about.author,
      plugins: [
        { name, description, source: './' },
        { ...DUE_PLUGIN, source: './hooks/codex' },
      ],
    },
    '.codex-plugin/plugin.json': {
      ...about,
      skills: './skills/',
      mcpServers: { [name]: { ...serverIn('.'), cwd: '.' } },
    },
    'gemini-extension.json': {
      name,
      version,
      description,
      mcpServers: { [name]: serverIn('${extensionPath}') },
    },
    // Claude Code and Gemini CLI both look for this file. Each fills in its own name for the folder, and the shell drops the other.
    'hooks/hooks.json': atStart('node "${CLAUDE_PLUGIN_ROOT}${extensionPath}/dist/cli.js"'),
    // Codex runs no hook of a folder that has an Agent Plugins manifest, so there it is a plugin of its own.
    'hooks/codex/.codex-plugin/plugin.json': { ...DUE_PLUGIN, version },
    'hooks/codex/hooks/hooks.json': atStart(name),
    // The MCP registry.
    'server.json': {
      $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
      ...{ name: mcpName, title: name, description, version },
      packages: [
        {
          ...{ registryType: 'npm', identifier: name, version, transport: { type: 'stdio' } },
          packageArguments: [{ type: 'positional', value: '--stdio' }],
        },
      ],
    },
  };
  return Object.fromEntries(
    Object.entries(files).map(([path, content]) => [path, JSON.stringify(content, null, 2)]),
  );
}
