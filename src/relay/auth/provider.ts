import { errors, type KoaContextWithOIDC, Provider } from 'oidc-provider';
import { messageOf, UnavailableError } from '../../errors';
import { AccountRoutes } from '../account/account-routes';
import type { RelayContext } from '../context';
import { ACCOUNT_PATH } from '../public-url';
import type { Tunnels } from '../tunnels';
import { ClientDocuments } from './client-documents';
import { INTERACTION_PATH, providerConfiguration, ROUTES, SCOPE } from './configuration';
import { PAGE_HEADERS } from './html';
import { Interactions } from './interactions';
import { errorPage, homePage } from './pages';
import { PasswordCheck } from './password-check';
import { addressKey, RateLimit, TooManyError } from './rate-limits';
import { Steps } from './steps';
import { guideBrowser } from './unknown-paths';

const POLL_SECONDS = 2;

type Middleware = (ctx: KoaContextWithOIDC, next: () => Promise<unknown>) => Promise<void>;

/** The OAuth server, with its pages. */
export function createProvider(relay: RelayContext, tunnels: Tunnels): Provider {
  const documents = new ClientDocuments(relay);
  const provider = new Provider(relay.url.origin, providerConfiguration(relay, documents));
  provider.proxy = true;
  // Only the entry that our own proxy added can be believed.
  provider.maxIpsCount = 1;
  provider.on('server_error', (ctx, error) => (ctx.state.failure = error));
  provider.on('grant.revoked', ({ oidc: { entities } }) => {
    const token = entities.RefreshToken ?? entities.AccessToken;
    if (token?.clientId === relay.computerClientId) void tunnels.enforce(token.accountId);
  });

  const passwords = new PasswordCheck(relay);
  const steps = new Steps(relay, provider);
  const interactions = new Interactions(relay, provider, passwords, steps, documents);
  const middleware: Middleware[] = [
    usePublicUrl(relay),
    showErrors(relay),
    limitRates(relay),
    servePages(relay, interactions, new AccountRoutes(relay, provider, tunnels, passwords)),
    (ctx, next) => steps.takeOnce(ctx, next),
    askForOurScope,
    completeTunnelReplies(relay),
    keepDocuments(documents),
  ];
  for (const each of middleware) provider.use(each);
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
      // The provider answers its own failures without saying what is wrong.
      if (ctx.state.failure) throw ctx.state.failure;
    } catch (error) {
      if (!(error instanceof errors.OIDCProviderError)) log.error(`Sign-in failed: ${messageOf(error)}`);
      const known =
        error instanceof UnavailableError
          ? databaseAway()
          : error instanceof errors.OIDCProviderError
            ? error
            : undefined;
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

function databaseAway(): errors.OIDCProviderError {
  const error = new errors.OIDCProviderError(503, 'temporarily_unavailable');
  error.error_description = 'The relay cannot reach its database. Try again shortly.';
  return error;
}

function limitRates(relay: RelayContext): Middleware {
  const registrations = new RateLimit(relay, 'registrationsPerAddress', 'registrations');
  const tokenRequests = new RateLimit(relay, 'tokenRequestsPerAddress', 'token requests');
  const signInSteps = new RateLimit(relay, 'signInStepsPerAddress', 'sign-in attempts');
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

function servePages({ url }: RelayContext, interactions: Interactions, account: AccountRoutes): Middleware {
  return async (ctx, next) => {
    if (ctx.path === '/' && ctx.method === 'GET') ctx.body = homePage(url.tunnelUrl);
    else if (ctx.path === ACCOUNT_PATH) await account.handle(ctx);
    else if (ctx.path.startsWith(INTERACTION_PATH)) await interactions.handle(ctx);
    else {
      await next();
      guideBrowser(ctx, url);
    }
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

/** A client that has just been given tokens has good documents. */
function keepDocuments(documents: ClientDocuments): Middleware {
  return async (ctx, next) => {
    await next();
    const { route, client } = (ctx as Partial<KoaContextWithOIDC>).oidc ?? {};
    if (ctx.status === 200 && route === 'token' && client) await documents.keep(client);
  };
}
