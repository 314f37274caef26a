import type { Settings } from '../../config/settings';
import { ConfigError } from '../../errors';
import { LoginNeededError, otherRelay, readCredentials, saveCredentials } from './credentials';

const EXPIRY_MARGIN_MS = 60_000;

/** The saved login's token, refreshed if it is about to expire or the relay has refused it. */
export async function accessToken(settings: Settings, wasRefused: boolean): Promise<string> {
  const saved = await readCredentials(settings);
  if (!saved) throw new LoginNeededError('You are not logged in.', settings);
  const other = otherRelay(saved, settings);
  if (other) {
    throw new ConfigError(
      `The saved login is for ${other}, not ${settings.tunnelUrl}. Use it with "ankimcp --tunnel ${other}", ` +
        `or replace it with "ankimcp --login ${settings.tunnelUrl}".`,
    );
  }
  if (!wasRefused && Date.parse(saved.expires_at) - EXPIRY_MARGIN_MS > Date.now()) return saved.access_token;

  const { refresh } = await import('./sign-in');
  const renewed = await refresh(settings, saved);
  await saveCredentials(settings, renewed);
  return renewed.access_token;
}
