import type { Settings } from '../../config/settings';
import { messageOf, UnavailableError } from '../../errors';
import { otherRelay, readCredentials, saveCredentials } from '../../transports/tunnel/credentials';
import { type Check, ok, problem, remark } from './check';
import { homeCheck } from './local-checks';

/** Only the tunnel needs a login. Its own relay is asked about it, and never another. */
export async function loginCheck(settings: Settings): Promise<Check> {
  const isNeeded = settings.transport === 'tunnel';
  const lacking = isNeeded ? problem : remark;
  const advice = `Only --tunnel needs one; for that, run: ankimcp --login ${settings.tunnelUrl}`;
  try {
    const saved = await readCredentials(settings);
    if (!saved) return lacking('login', `Not logged in. ${advice}`);
    const other = otherRelay(saved, settings);
    if (other && isNeeded) return problem('login', `The saved login is for ${other}. ${advice}`);

    const found = `Saved for ${saved.user.email}`;
    if (saved.relay === undefined) return remark('login', `${found}. It names no relay, so none was asked.`);
    // Asking is a refresh, and a new token that cannot be saved would end the login.
    if (homeCheck(settings).status !== 'ok') return remark('login', `${found}. The relay was not asked.`);

    const { refresh } = await import('../../transports/tunnel/sign-in');
    const renewed = await refresh({ tunnelUrl: saved.relay, tunnelClientId: settings.tunnelClientId }, saved);
    await saveCredentials(settings, renewed, saved.relay);
    return ok('login', `${found}, and accepted by ${saved.relay}`);
  } catch (error) {
    const doubt = error instanceof UnavailableError ? 'The saved login could not be checked. ' : '';
    return lacking('login', doubt + messageOf(error));
  }
}
