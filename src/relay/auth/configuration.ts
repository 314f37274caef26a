import { type ClientMetadata, type Configuration, errors, interactionPolicy } from 'oidc-provider';
import type { RelayContext } from '../context';
import { LIFETIMES, MAX_DOCUMENT_BYTES } from '../limits';
import { Records } from '../state/records';
import type { ClientDocuments } from './client-documents';
import { DEVICE_FLOW } from './device-flow';
import { errorPage } from './pages';

// Two kinds of client log in. A computer uses the device grant, and its token opens a tunnel. An assistant
// uses the code grant, and its token, which names a resource, calls an endpoint. Neither can do the other's part.

const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';
export const SCOPE = 'mcp';
export const INTERACTION_PATH = '/interaction/';
export const ROUTES = {
  authorization: '/authorize',
  token: '/auth/token',
  device_authorization: '/auth/device',
  revocation: '/auth/revoke',
  registration: '/auth/register',
  code_verification: '/device',
};

export function providerConfiguration(relay: RelayContext, documents: ClientDocuments): Configuration {
  const { secrets } = relay;
  const isComputer = (client?: { clientId: string }): boolean => client?.clientId === relay.computerClientId;
  return {
    adapter: (kind: string) => new Records(relay.database, kind),
    jwks: { keys: [secrets.signingKey] },
    cookies: { keys: [secrets.cookieKey] },
    routes: ROUTES,
    scopes: ['openid', 'offline_access', SCOPE],
    responseTypes: ['code'],
    pkce: { required: () => true },
    clients: [
      {
        client_id: relay.computerClientId,
        token_endpoint_auth_method: 'none',
        grant_types: [DEVICE_GRANT, 'refresh_token'],
        response_types: [],
      },
    ],
    clientAuthMethods: ['none', 'client_secret_basic', 'client_secret_post', 'private_key_jwt'],
    extraClientMetadata: {
      properties: ['application_type'],
      validator: (_ctx, _key, _value, metadata) => {
        if (metadata.client_id !== relay.computerClientId) makeAssistant(metadata);
      },
    },
    // Tokens are never sent as cookies, so no origin gains anything by calling.
    clientBasedCORS: () => true,
    fetch: (url) => documents.fetch(new Request(url).url),
    fetchResponseBodyLimits: { 'client_id metadata document': MAX_DOCUMENT_BYTES },
    sectorIdentifierUriValidate: () => false,

    findAccount: async (_ctx, id) => {
      const account = await relay.accounts.find(id);
      return account && { accountId: id, email: account.email, claims: () => ({ sub: id }) };
    },
    interactions: { policy: policy(relay), url: (_ctx, { uid }) => INTERACTION_PATH + uid },
    // Earlier consent is never reused: each connection is asked for, and can be revoked, by itself.
    loadExistingGrant: ({ oidc }) => {
      const grantId = oidc.result?.consent?.grantId;
      return grantId ? oidc.provider.Grant.find(grantId) : undefined;
    },
    renderError: (ctx, out) => {
      const problem = out.error_description ?? out.error;
      const advice = 'If this lasts, ask whoever runs this relay to set RELAY_CLIENT_DOCUMENTS=false.';
      ctx.body = errorPage(problem.includes('document fetch failed') ? `${problem}. ${advice}` : problem);
    },

    expiresWithSession: () => false,
    issueRefreshToken: () => true,
    // A laptop can fall asleep before the reply with its new token arrives, and would then be logged out.
    // So a computer's token is replaced only about once a month.
    rotateRefreshToken: ({ oidc }) =>
      !isComputer(oidc.client) || (oidc.entities.RefreshToken?.ttlPercentagePassed() ?? 0) >= 8,
    ttl: {
      AccessToken: LIFETIMES.accessToken,
      IdToken: LIFETIMES.accessToken,
      RefreshToken: (_ctx, _token, client) =>
        isComputer(client) ? LIFETIMES.computerRefreshToken : LIFETIMES.assistantRefreshToken,
      Grant: LIFETIMES.grant,
      AuthorizationCode: LIFETIMES.authorizationCode,
      DeviceCode: LIFETIMES.deviceCode,
      Interaction: LIFETIMES.browserLogin,
      Session: LIFETIMES.browserLogin,
    },

    features: {
      deviceFlow: DEVICE_FLOW,
      registration: { enabled: true, issueRegistrationAccessToken: false },
      clientIdMetadataDocument: { enabled: relay.takesClientDocuments, ack: 'draft-03' },
      revocation: {
        enabled: true,
        allowedPolicy: (_ctx, client, token) => token.clientId === client.clientId,
      },
      resourceIndicators: {
        defaultResource: (_ctx, client, oneOf) =>
          oneOf?.[0] ?? (isComputer(client) ? undefined : relay.url.origin),
        useGrantedResource: () => true,
        getResourceServerInfo: (_ctx, resource, client) => {
          if (!isComputer(client) && relay.url.isResource(resource)) return { scope: SCOPE };
          throw new errors.InvalidTarget(
            'resource must be the URL that ankimcp prints when its tunnel opens',
          );
        },
      },
      devInteractions: { enabled: false },
      dPoP: { enabled: false },
      pushedAuthorizationRequests: { enabled: false },
      rpInitiatedLogout: { enabled: false },
      userinfo: { enabled: false },
    },
  };
}

/** Whatever a client asks to be when it registers, this is what it gets. */
function makeAssistant(metadata: ClientMetadata): void {
  // The rules for "native" are MCP's: redirects are https, an app's own scheme, or loopback on any port.
  metadata.application_type = 'native';
  metadata.grant_types = ['authorization_code', 'refresh_token'];
  metadata.scope = undefined;
}

/** Whether the endpoints that a client asks for are this account's. */
export function ownsResources(
  relay: RelayContext,
  accountId: string | undefined,
  resources: unknown,
): boolean {
  return [resources].flat().every((resource) => {
    const owner = typeof resource === 'string' ? relay.url.ownerOf(resource) : undefined;
    return owner === undefined || owner === accountId;
  });
}

function policy(relay: RelayContext): interactionPolicy.Prompt[] {
  const prompts = interactionPolicy.base();
  const otherAccount = new interactionPolicy.Check(
    'other_account',
    'the resource belongs to another account',
    ({ oidc }) => !ownsResources(relay, oidc.session?.accountId, oidc.params?.resource),
  );
  // A code sent by a stranger must not be one click away from taking over the tunnel.
  const newComputer = new interactionPolicy.Check(
    'new_computer',
    'a computer is only added with the password',
    ({ oidc }) => oidc.entities.DeviceCode !== undefined && !oidc.result?.login,
  );
  for (const check of [otherAccount, newComputer]) prompts.get('login')?.checks.add(check);
  return prompts;
}
