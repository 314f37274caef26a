import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { homeFolder } from '../../config/home';
import { isLoopback, type Settings } from '../../config/settings';
import { VARIABLES } from '../../config/variables';
import { writeWhole } from '../../config/whole-file';
import { codeOf, ConfigError, messageOf } from '../../errors';
import { parseJson } from './frames';

const FORMAT_VERSION = 1;

// anki-mcp-server keeps the same file without `version` and `relay`. Keys that we do not know are kept.
const schema = z.looseObject({
  relay: z.url().optional(),
  access_token: z.string().min(1),
  refresh_token: z.string().min(1),
  expires_at: z.string(),
  user: z.looseObject({ id: z.string(), email: z.string(), tier: z.string() }),
});
export type Credentials = z.infer<typeof schema>;

/** Only a new login helps. */
export class LoginNeededError extends ConfigError {
  constructor(reason: string, { tunnelUrl }: Pick<Settings, 'tunnelUrl'>) {
    super(`${reason} Log in from a terminal with: ankimcp --login ${tunnelUrl}`);
  }
}

export function credentialsPath(settings: Settings): string {
  return join(settings.home, 'credentials.json');
}

/** Undefined when the file is missing or damaged, both of which mean logged out. */
export async function readCredentials(settings: Settings): Promise<Credentials | undefined> {
  const path = credentialsPath(settings);
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw new ConfigError(`Cannot read the saved login (${messageOf(error)}). Check who owns ${path}.`);
  });
  const saved = parseJson(text);
  const version = z.object({ version: z.number() }).safeParse(saved).data?.version ?? FORMAT_VERSION;
  if (version > FORMAT_VERSION) {
    throw new ConfigError(
      `${path} is in format ${version}, and this ankimcp reads up to ${FORMAT_VERSION}. Update ankimcp.`,
    );
  }
  return schema.safeParse(saved).data;
}

export async function saveCredentials(
  settings: Settings,
  credentials: Credentials,
  relay = settings.tunnelUrl,
): Promise<void> {
  const saved = { ...credentials, version: FORMAT_VERSION, relay };
  await homeFolder(settings);
  await writeWhole(credentialsPath(settings), `${JSON.stringify(saved, null, 2)}\n`);
}

export async function deleteCredentials(settings: Settings): Promise<void> {
  await rm(credentialsPath(settings), { force: true });
}

/** The relay that issued a login, unless it is the one in the settings. */
export function otherRelay({ relay }: Credentials, { tunnelUrl }: Settings): string | undefined {
  // A login of anki-mcp-server is most likely the default relay's, and no other operator may see it.
  const issuer =
    relay ?? (isLoopback(new URL(tunnelUrl).hostname) ? tunnelUrl : VARIABLES.tunnelUrl.fallback);
  return identity(issuer) === identity(tunnelUrl) ? undefined : issuer;
}

/** A relay answers both at its root and under `/tunnel`. */
function identity(relayUrl: string): string {
  const { origin, pathname } = new URL(relayUrl);
  return origin + pathname.replace(/(\/tunnel)?\/*$/, '');
}
