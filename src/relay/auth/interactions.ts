import {
  errors,
  type Interaction,
  type InteractionResults,
  type KoaContextWithOIDC,
  type Provider,
} from 'oidc-provider';
import type { RelayContext } from '../context';
import { Records } from '../state/records';
import type { ClientDocuments } from './client-documents';
import { INTERACTION_PATH, ownsResources, SCOPE } from './configuration';
import { readForm, seeOther } from './forms';
import { loginPage, type Purpose } from './login-page';
import { leaveNotice, takeNotice } from './notices';
import { type App, consentPage } from './pages';
import { type PasswordCheck, WRONG_PASSWORD } from './password-check';
import { replaces } from './same-assistant';
import type { Steps } from './steps';

type Context = KoaContextWithOIDC;

/** A page to show, how the step ended, or nothing if the browser has been sent back to the page. */
type Outcome = string | InteractionResults | undefined;

const WRONG_ACCOUNT =
  'The URL that you gave your assistant is not that of this account. Log in with the account that it ' +
  'belongs to, or cancel and give your assistant the URL that ankimcp prints for you.';

/**
 * The steps that need a person: logging in, and consenting.
 * Another site cannot post these forms, as the step is found through a SameSite cookie.
 */
export class Interactions {
  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
    private readonly passwords: PasswordCheck,
    private readonly steps: Steps,
    private readonly documents: ClientDocuments,
  ) {}

  async handle(ctx: Context): Promise<void> {
    const takenAt = (): Promise<string | undefined> =>
      this.steps.pathOf(ctx.path.slice(INTERACTION_PATH.length));
    const form = await readForm(ctx);
    try {
      const interaction = await this.provider.interactionDetails(ctx.req, ctx.res);
      const taken = await takenAt();
      if (taken) return seeOther(ctx, taken);
      const outcome = await this.step(ctx, interaction, form);
      if (typeof outcome === 'string') ctx.body = outcome;
      else if (outcome) seeOther(ctx, await this.provider.interactionResult(ctx.req, ctx.res, outcome));
    } catch (error) {
      const taken = error instanceof errors.SessionNotFound && (await takenAt());
      if (!taken) throw error;
      seeOther(ctx, taken);
    }
  }

  private async step(ctx: Context, interaction: Interaction, form: URLSearchParams): Promise<Outcome> {
    if (form.get('decision') === 'deny') {
      return { error: 'access_denied', error_description: 'access was denied in the browser' };
    }
    if (interaction.prompt.name === 'login' || 'switch' in ctx.query) {
      return ctx.method === 'POST' ? this.logIn(ctx, interaction, form) : this.askLogin(ctx, interaction);
    }
    // A computer's user has consented already, by confirming its code.
    const consented = interaction.deviceCode !== undefined || form.get('decision') === 'allow';
    return consented ? this.grant(interaction, form.get('access') === 'study') : this.askConsent(interaction);
  }

  private async logIn(ctx: Context, interaction: Interaction, form: URLSearchParams): Promise<Outcome> {
    const email = form.get('email') ?? '';
    const accountId = await this.passwords.verify(ctx.ip, email, form.get('password') ?? '');
    if (accountId && ownsResources(this.relay, accountId, interaction.params.resource)) {
      return { login: { accountId } };
    }
    const address = INTERACTION_PATH + interaction.uid + ('switch' in ctx.query ? '?switch' : '');
    leaveNotice(ctx, address, { email, problem: accountId ? WRONG_ACCOUNT : WRONG_PASSWORD });
    return undefined;
  }

  private async askLogin(ctx: Context, interaction: Interaction): Promise<Outcome> {
    const purpose = await this.purposeOf(interaction);
    if (!purpose) return { error: 'access_denied' };
    return loginPage(purpose, takeNotice(ctx, INTERACTION_PATH + interaction.uid));
  }

  private async purposeOf(interaction: Interaction): Promise<Purpose | undefined> {
    if (interaction.deviceCode !== undefined) {
      const code = await this.provider.DeviceCode.find(interaction.deviceCode, { ignoreExpiration: true });
      return { for: 'computer', userCode: code?.userCode };
    }
    const app = await this.appOf(interaction);
    return app && { for: 'assistant', app, namesAccount: this.namesAccount(interaction) };
  }

  private async appOf({ params }: Interaction): Promise<App | undefined> {
    const client = await this.provider.Client.find(String(params.client_id));
    return client && { name: client.clientName, redirectUri: String(params.redirect_uri) };
  }

  /** Whether the assistant asks for one account's endpoint, which no other account can allow. */
  private namesAccount({ params }: Interaction): boolean {
    return !ownsResources(this.relay, undefined, params.resource);
  }

  private async askConsent(interaction: Interaction): Promise<Outcome> {
    const { accounts } = this.relay;
    const app = await this.appOf(interaction);
    const account = await accounts.find(String(interaction.session?.accountId));
    if (!app || !account) return { error: 'access_denied' };
    const way = this.namesAccount(interaction) ? 'by-address' : 'by-login';
    const otherAccount = (await accounts.hasOtherThan(account.id)) ? way : 'none';
    return consentPage({ app, email: account.email, otherAccount });
  }

  private async grant({ uid, params, session }: Interaction, studyingOnly: boolean): Promise<Outcome> {
    const client = await this.provider.Client.find(String(params.client_id));
    if (!client || !session) return { error: 'access_denied' };
    const { accountId } = session;
    const grant = new this.provider.Grant({ accountId, clientId: client.clientId });
    // The same for a second click, which therefore adds no second connection.
    grant.jti = uid;
    grant.addOIDCScope(`openid offline_access ${SCOPE}`);
    for (const resource of [params.resource].flat()) {
      if (typeof resource === 'string') grant.addResourceScope(resource, SCOPE);
    }
    await new Records(this.relay.database, 'Client').keepForever(client.clientId);
    await this.documents.keep(client);
    const grantId = await grant.save();
    const redirectUri = params.redirect_uri as string | undefined;
    const details = { name: client.clientName, redirectUri, studyingOnly };
    const { connections } = this.relay;
    await connections.describe(grantId, details);
    for (const earlier of await connections.list(accountId)) {
      if (earlier.id !== grantId && replaces({ ...details, clientId: client.clientId }, earlier))
        await connections.end(accountId, earlier.id);
    }
    return { consent: { grantId } };
  }
}
