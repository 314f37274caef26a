import type { Configuration, DeviceCode, KoaContextWithOIDC } from 'oidc-provider';
import { codeConfirmPage, codeEntryPage, connectedPage, staleCodePage } from './pages';

const CANCELLED = 'The login was cancelled. You can close this page.';
const AGAIN = 'run "ankimcp --login" for a new one.';

/** The pages of a computer's login. */
export const DEVICE_FLOW: NonNullable<Configuration['features']>['deviceFlow'] = {
  enabled: true,
  // By default the address and browser of whoever asked would be stored.
  deviceInfo: () => ({}),
  userCodeInputSource: async (ctx, _form, _out, error) => {
    if (!error) ctx.body = codeEntryPage();
    else ctx.body = error.name === 'AbortedError' ? codeEntryPage(CANCELLED) : explain(await codeOf(ctx));
  },
  userCodeConfirmSource: (ctx, _form, _client, _deviceInfo, userCode) => {
    ctx.body = codeConfirmPage(String(ctx.oidc.session?.state?.secret), userCode);
  },
  successSource: (ctx) => {
    ctx.body = connectedPage(String(ctx.oidc.account?.email));
  },
};

/** The page for a step that failed, by what has become of its code. */
function explain(code: DeviceCode | undefined): string {
  if (!code) return codeEntryPage(`That code is wrong, or has expired. Check it, or ${AGAIN}`);
  if (code.accountId) return connectedPage();
  if (code.error) return codeEntryPage(CANCELLED);
  if (code.isExpired) return codeEntryPage(`That code has expired. To go on, ${AGAIN}`);
  return staleCodePage(code.userCode);
}

async function codeOf({ oidc }: KoaContextWithOIDC): Promise<DeviceCode | undefined> {
  const { DeviceCode } = oidc.provider;
  const [id, typed] = [oidc.entities.Interaction?.deviceCode, oidc.params?.user_code];
  if (id) return DeviceCode.find(id, { ignoreExpiration: true });
  if (typeof typed !== 'string') return undefined;
  return DeviceCode.findByUserCode(typed.toUpperCase().replace(/\W/g, ''), { ignoreExpiration: true });
}
