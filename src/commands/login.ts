import { isLoopback, type Settings } from '../config/settings';
import { VARIABLES } from '../config/variables';
import {
  type Credentials,
  deleteCredentials,
  readCredentials,
  saveCredentials,
} from '../transports/tunnel/credentials';
import { say } from './terminal';

export async function login(settings: Settings): Promise<void> {
  // Refuses a file from a newer release before anything could replace it.
  await readCredentials(settings);
  const caution = cautionAbout(settings.tunnelUrl);
  if (caution) say(`${caution}\n`);

  const { signIn } = await import('../transports/tunnel/sign-in');
  const credentials = await signIn(settings, (page, code) => {
    say(`To log in, open ${page}\nYour code is ${code}\nWaiting for you to approve it...`);
    // There may be no browser here. The printed link works from any device.
    openInBrowser(page).catch(() => undefined);
  });
  const replaced = await readCredentials(settings);
  await saveCredentials(settings, credentials);
  say(`Logged in to ${settings.tunnelUrl} as ${credentials.user.email}.`);
  if (replaced && !(await revoke(settings, replaced))) {
    say('The earlier login is gone from this computer. Its relay did not confirm that it has ended.');
  }
}

export async function logout(settings: Settings): Promise<void> {
  const credentials = await readCredentials(settings);
  await deleteCredentials(settings);
  if (!credentials) return say('You were not logged in.');

  const revoked = await revoke(settings, credentials);
  say(revoked ? 'Logged out.' : 'Logged out on this computer. The relay did not confirm it.');
}

/** Whether the relay that issued the login confirmed its end. No other relay is shown it. */
async function revoke({ tunnelClientId }: Settings, credentials: Credentials): Promise<boolean> {
  if (credentials.relay === undefined) return false;
  const routes = await import('../transports/tunnel/sign-in');
  return routes.revoke({ tunnelUrl: credentials.relay, tunnelClientId }, credentials);
}

/** What a person should know before trusting this relay with their cards. */
export function cautionAbout(tunnelUrl: string): string | undefined {
  const { hostname, protocol } = new URL(tunnelUrl);
  if (hostname === new URL(VARIABLES.tunnelUrl.fallback).hostname) {
    return (
      `${hostname} is a third party's service. This project does not run it and has not been tested against it.\n` +
      'Your cards will pass through it. To use a relay of your own, give its URL: ankimcp --login wss://...'
    );
  }
  if (protocol === 'ws:' && !isLoopback(hostname)) {
    return `${tunnelUrl} is not encrypted, so others on the network can read your login and cards. Use wss://.`;
  }
  return undefined;
}

async function openInBrowser(url: string): Promise<void> {
  if (process.env.BROWSER === 'none') return;
  const { default: open } = await import('open');
  const browser = await open(url);
  browser.on('error', () => undefined);
}
