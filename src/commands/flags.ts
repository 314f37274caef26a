import { type Command, Option } from 'commander';
import { isSet, loadSettings, type Overrides, Settings } from '../config/settings';
import { absolutePath } from '../config/values';
import { VARIABLES } from '../config/variables';

export interface Flags {
  stdio?: true;
  port?: string;
  host?: string;
  ankiConnect?: string;
  collection?: string | true;
  readOnly?: true;
  readDirs?: string[] | true;
  toolsets?: string;
  tunnel?: string | true;
  login?: string | true;
  logout?: true;
  ngrok?: true;
  jsonErrors?: true;
  debug?: true;
}

export const flagOptions = (): Option[] => [
  new Option('--stdio', 'serve one client on stdin and stdout, instead of HTTP'),
  new Option('-p, --port <port>', 'the HTTP port (default: 3000)'),
  new Option('-h, --host <host>', 'the address to bind (default: 127.0.0.1)'),
  new Option('-a, --anki-connect <url>', 'where the AnkiConnect add-on listens'),
  new Option('--collection [path]', 'work on a collection file, with no desktop Anki'),
  new Option('--read-only', 'refuse to add, change or delete; studying still works'),
  new Option('--read-dirs [folders...]', 'also let the assistant read the documents and lists in these'),
  new Option('--toolsets <names>', 'list only these tools, such as "anki" or "review,decks"'),
  new Option('--tunnel [url]', 'serve hosted assistants through a relay, instead of HTTP').conflicts('stdio'),
  new Option('--login [url]', "log in to a relay (default: a third party's service)"),
  new Option('--logout', 'forget the login to the relay').conflicts(['login', 'tunnel']),
  new Option('--ngrok', 'also publish HTTP mode through ngrok').conflicts(['stdio', 'tunnel']),
  new Option('--json-errors', 'give failures as JSON, for scripts written for anki-mcp-server'),
  new Option('-d, --debug', 'log in detail'),
];

/** The settings for a command: its flags and the program's, over the environment. */
export function settingsFor(command: Command, defaults: Overrides = {}): Settings {
  const flags = command.optsWithGlobals<Flags>();
  const settings = loadSettings(process.env, {
    transport: (flags.stdio && 'stdio') ?? (flags.tunnel === undefined ? defaults.transport : 'tunnel'),
    port: flags.port,
    host: flags.host,
    ankiConnectUrl: flags.ankiConnect,
    collection: flags.collection === true ? bareCollection() : flags.collection,
    readOnly: flags.readOnly && 'true',
    toolsets: flags.toolsets,
    tunnelUrl: [flags.tunnel, flags.login].find((value) => typeof value === 'string'),
    ngrok: flags.ngrok && 'true',
    jsonErrors: flags.jsonErrors && 'true',
    logLevel: flags.debug && 'debug',
  });
  return new Settings({ ...settings, readDirs: [...settings.readDirs, ...readDirsIn(flags)] });
}

/** The extension's host can pass a list only as arguments. It may be empty, or the host's placeholder. */
export function readDirsIn({ readDirs }: Flags): string[] {
  return Array.isArray(readDirs) ? readDirs.filter(isSet).map(absolutePath) : [];
}

/** `--collection` with no path means the variable's file if there is one, else our own. */
function bareCollection(): string | undefined {
  const variable = process.env.ANKI_COLLECTION;
  return isSet(variable) && VARIABLES.collection.schema.parse(variable) ? undefined : 'true';
}
