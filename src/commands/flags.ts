import { type Command, Option } from 'commander';
import { isSet, loadSettings, type Overrides, type Settings } from '../config/settings';

export interface Flags {
  stdio?: true;
  port?: string;
  host?: string;
  ankiConnect?: string;
  collection?: string | true;
  readOnly?: true;
  toolsets?: string;
  debug?: true;
}

export const flagOptions = (): Option[] => [
  new Option('--stdio', 'serve one client on stdin and stdout, instead of HTTP'),
  new Option('-p, --port <port>', 'the HTTP port (default: 3000)'),
  new Option('-h, --host <host>', 'the address to bind (default: 127.0.0.1)'),
  new Option('-a, --anki-connect <url>', 'where the AnkiConnect add-on listens'),
  new Option('--collection [path]', 'work on a collection file, with no desktop Anki'),
  new Option('--read-only', 'refuse to add, change or delete; studying still works'),
  new Option('--toolsets <names>', 'list only these tools, such as "anki" or "review,decks"'),
  new Option('-d, --debug', 'log in detail'),
];

/** The settings for a command: its flags and the program's, over the environment. */
export function settingsFor(command: Command, defaults: Overrides = {}): Settings {
  const flags = command.optsWithGlobals<Flags>();
  return loadSettings(process.env, {
    transport: flags.stdio ? 'stdio' : defaults.transport,
    port: flags.port,
    host: flags.host,
    ankiConnectUrl: flags.ankiConnect,
    collection: flags.collection === true ? bareCollection() : flags.collection,
    readOnly: flags.readOnly && 'true',
    toolsets: flags.toolsets,
    logLevel: flags.debug && 'debug',
  });
}

/** `--collection` with no path means the variable's file if there is one, else our own. */
function bareCollection(): string | undefined {
  return isSet(process.env.ANKI_COLLECTION) ? undefined : 'true';
}
