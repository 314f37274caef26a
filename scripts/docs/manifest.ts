import { description, engines, keywords, license, name, version } from '../../package.json';
import { ADDON_CODE } from '../../src/collection/anki/links/connect/post';
import { VARIABLES } from '../../src/config/variables';
import type { DeclaredTool } from '../../src/mcp/catalogue';

const { ankiBase, ankiConnectUrl, ankiConnectKey, ankiTimeoutMs, readDownloads, readOnly, toolsets } =
  VARIABLES;

// None is required: a host refuses to start until a required setting is saved, default or not.
const SETTINGS = {
  [readDownloads.names[0]]: {
    type: 'boolean',
    title: 'Read my Downloads folder',
    description: readDownloads.about,
    default: false,
  },
  [ankiBase.names[0]]: { type: 'directory', title: "Anki's data folder", description: ankiBase.about },
  [ankiConnectUrl.names[0]]: {
    type: 'string',
    title: 'AnkiConnect address',
    description: ankiConnectUrl.about,
    default: ankiConnectUrl.fallback,
  },
  [ankiConnectKey.names[0]]: {
    type: 'string',
    title: 'AnkiConnect key',
    description: ankiConnectKey.about,
    sensitive: true,
  },
  [ankiTimeoutMs.names[0]]: {
    type: 'number',
    title: 'Timeout',
    description: ankiTimeoutMs.about,
    default: Number(ankiTimeoutMs.fallback),
    min: 1,
    max: 3_600_000,
  },
  [readOnly.names[0]]: { type: 'boolean', title: 'Read-only', description: readOnly.about, default: false },
  [toolsets.names[0]]: {
    type: 'string',
    title: 'Toolsets',
    description: toolsets.about,
    default: toolsets.fallback,
  },
};

// A host expands a list only where it is a whole argument, so this one is no variable.
const FOLDERS = {
  type: 'directory',
  title: 'Other folders to read',
  description: 'Folders whose documents and lists the assistant may read, such as those of your courses.',
  multiple: true,
  required: false,
};

/** manifest.json, which describes the Claude Desktop extension. */
export function manifest(tools: DeclaredTool[]): string {
  const settings = Object.entries(SETTINGS).map(([variable, setting]) => ({
    variable,
    key: variable.toLowerCase(),
    // The host's form shows plain text.
    setting: { ...setting, description: setting.description.replaceAll('`', '"'), required: false },
  }));

  const content = {
    manifest_version: '0.3',
    name,
    display_name: 'ankimcp: flashcard tutor',
    version,
    description,
    long_description:
      'Study your due cards in conversation, and write, import and organise cards. To use your Anki collection, keep Anki open ' +
      `with the add-on that this extension carries (ask the assistant where it is), or with AnkiConnect (Tools > Add-ons > Get Add-ons, code ${ADDON_CODE}). The built-in store needs no other program.\n\n` +
      'There is no telemetry. Anki is a trademark of Ankitects Pty Ltd; this project is unofficial.',
    author: { name: 'The ankimcp contributors' },
    license,
    icon: 'icon.png',
    keywords,
    server: {
      type: 'node',
      entry_point: 'dist/main-stdio.js',
      mcp_config: {
        command: 'node',
        args: ['${__dirname}/dist/main-stdio.js', '--stdio', '--read-dirs', '${user_config.read_dirs}'],
        env: Object.fromEntries(settings.map(({ variable, key }) => [variable, `\${user_config.${key}}`])),
      },
    },
    compatibility: { platforms: ['darwin', 'win32', 'linux'], runtimes: { node: engines.node } },
    user_config: {
      ...Object.fromEntries(settings.map(({ key, setting }) => [key, setting])),
      read_dirs: FOLDERS,
    },
    // These would be the policies of outside services that get the user's data, and there are none.
    privacy_policies: [],
    prompts_generated: true,
    tools: tools.map((tool) => ({ name: tool.name, description: tool.title })),
  };
  return JSON.stringify(content, null, 2);
}
