import { errors, type KoaContextWithOIDC, Provider } from 'oidc-provider';
import { messageOf } from '../../errors';
import type { RelayContext } from '../context';
import { loadSecrets } from '../state/secrets';
import { INTERACTION_PATH, providerConfiguration, ROUTES, SCOPE } from './configuration';
import { PAGE_HEADERS } from './html';
import { Interactions } from './interactions';
import { errorPage, homePage } from './pages';
import { addressKey, RateLimit, TooManyError } from './rate-limits';

const POLL_SECONDS = 2;

type Middleware = (ctx: KoaContextWithOIDC, next: () => Promise<unknown>) => Promise<void>;

/** The OAuth server, with its pages. */
export async function createProvider(relay: RelayContext): Promise<Provider> {
  const configuration = providerConfiguration(relay, await loadSecrets(relay.database));
  const provider = new Provider(relay.url.origin, configuration);
  provider.proxy = true;
  // Only the entry that our own proxy added can be believed.
  provider.maxIpsCount = 1;
  provider.on('server_error', (_ctx, error) => relay.log.error(`Sign-in failed: ${messageOf(error)}`));

  const steps = [
    usePublicUrl(relay),
    showErrors(relay),
    limitRates(relay),
    servePages(relay, new Interactions(relay, provider)),
    askForOurScope,
    completeTunnelReplies(relay),
  ];
  for (const step of steps) provider.use(step);
  return provider;
}

/** Links and cookies follow `--public-url`, whatever a caller or a proxy puts in the headers. */
function usePublicUrl({ url }: RelayContext): Middleware {
  return async ({ req: { headers } }, next) => {
    headers['x-forwarded-host'] = url.host;
    headers['x-forwarded-proto'] = url.isHttps ? 'https' : 'http';
    if (!url.isHttps) delete headers['x-forwarded-for'];
    await next();
  };
}

function showErrors({ log }: RelayContext): Middleware {
  return async (ctx, next) => {
    ctx.set(PAGE_HEADERS);
    try {
      await next();
    } catch (error) {
      const known = error instanceof errors.OIDCProviderError ? error : undefined;
      if (!known) log.error(`Sign-in failed: ${messageOf(error)}`);
      if (error instanceof TooManyError) ctx.set('retry-after', String(error.retryAfterSeconds));
      const description =
        error instanceof errors.SessionNotFound
          ? 'This page has expired, or your browser blocks its cookie.'
          : (known?.error_description ?? 'The relay has a problem. Try again later.');
      ctx.status = known?.statusCode ?? 500;
      ctx.body =
        ctx.accepts('json', 'html') === 'html'
          ? errorPage(description)
          : { error: known?.error ?? 'server_error', error_description: description };
    }
  };
}

function limitRates({ limits }: RelayContext): Middleware {
  const registrations = new RateLimit('registrations', limits.registrationsPerAddress);
  const tokenRequests = new RateLimit('token requests', limits.tokenRequestsPerAddress);
  const signInSteps = new RateLimit('sign-in attempts', limits.signInStepsPerAddress);
  const byPath: Record<string, RateLimit> = {
    [ROUTES.registration]: registrations,
    [ROUTES.token]: tokenRequests,
    [ROUTES.revocation]: tokenRequests,
  };
  return async (ctx, next) => {
    // The provider's router ignores case and a trailing slash, so this must too.
    const path = ctx.path.toLowerCase().replace(/\/$/, '');
    const isPublic = path === '' || path === '/jwks' || path.startsWith('/.well-known/');
    if (!isPublic) await (byPath[path] ?? signInSteps).spend(addressKey(ctx.ip));
    await next();
  };
}

function servePages({ url }: RelayContext, interactions: Interactions): Middleware {
  return async (ctx, next) => {
    if (ctx.path === '/' && ctx.method === 'GET') ctx.body = homePage(url.tunnelUrl);
    else if (ctx.path.startsWith(INTERACTION_PATH)) await interactions.handle(ctx);
    else await next();
  };
}

/** There is one scope. Assistants name it, name their own, or name none, and all mean the same. */
const askForOurScope: Middleware = async (ctx, next) => {
  if (ctx.path === ROUTES.authorization) {
    const scope = [ctx.query.scope, SCOPE].flat().filter(Boolean).join(' ');
    ctx.query = { ...ctx.query, scope };
  }
  await next();
};

/** Tunnel clients need two keys that OAuth leaves out. */
function completeTunnelReplies({ computerClientId }: RelayContext): Middleware {
  return async (ctx, next) => {
    await next();
    // Paths that the provider does not know have no `oidc`.
    const { route, client, account } = (ctx as Partial<KoaContextWithOIDC>).oidc ?? {};
    if (ctx.status !== 200 || client?.clientId !== computerClientId) return;
    if (route === 'device_authorization') ctx.body = { ...(ctx.body as object), interval: POLL_SECONDS };
    if (route === 'token') {
      const user = { id: account?.accountId, email: account?.email, tier: 'free' };
      ctx.body = { ...(ctx.body as object), user };
    }
  };
}
