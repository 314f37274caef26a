import type { Interaction, InteractionResults, KoaContextWithOIDC, Provider } from 'oidc-provider';
import type { RelayContext } from '../context';
import { readBody } from '../http';
import { MAX_FORM_BYTES } from '../limits';
import { normalEmail } from '../state/accounts';
import { Records } from '../state/records';
import { ownsResources, SCOPE } from './configuration';
import { consentPage, loginPage } from './pages';
import { addressKey, RateLimit } from './rate-limits';

type Context = KoaContextWithOIDC;

/** A page to show, or how the step ended. */
type Outcome = string | InteractionResults;

/**
 * The steps that need a person: logging in, and consenting.
 * Another site cannot post these forms, as the step is found through a SameSite cookie.
 */
export class Interactions {
  private readonly perAccount: RateLimit;
  private readonly perAddress: RateLimit;

  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
  ) {
    this.perAccount = new RateLimit('wrong passwords', relay.limits.wrongPasswordsPerAccount);
    this.perAddress = new RateLimit('wrong passwords', relay.limits.wrongPasswordsPerAddress);
  }

  async handle(ctx: Context): Promise<void> {
    const outcome = await this.step(ctx, await this.provider.interactionDetails(ctx.req, ctx.res));
    if (typeof outcome === 'string') {
      ctx.body = outcome;
      return;
    }
    ctx.status = 303;
    ctx.redirect(await this.provider.interactionResult(ctx.req, ctx.res, outcome));
  }

  private async step(ctx: Context, interaction: Interaction): Promise<Outcome> {
    const posted = ctx.method === 'POST';
    const form = new URLSearchParams(posted ? await readBody(ctx.req, MAX_FORM_BYTES) : '');
    if (form.get('decision') === 'deny') {
      return { error: 'access_denied', error_description: 'access was denied in the browser' };
    }
    if (interaction.prompt.name === 'login') return posted ? this.logIn(ctx, interaction, form) : loginPage();

    // A computer's user has consented already, by confirming its code.
    const consented = interaction.deviceCode !== undefined || form.get('decision') === 'allow';
    return consented ? this.grant(interaction) : this.askConsent(interaction);
  }

  private async logIn(ctx: Context, interaction: Interaction, form: URLSearchParams): Promise<Outcome> {
    const email = form.get('email') ?? '';
    const [address, account] = [addressKey(ctx.ip), normalEmail(email)];
    // Counted first and refunded after, so that guesses sent all at once are limited too.
    await this.perAddress.spend(address);
    await this.perAccount.spend(account);
    const accountId = await this.relay.accounts.verify(email, form.get('password') ?? '');
    if (accountId === undefined) {
      ctx.status = 403;
      return loginPage(email, 'The email or password is wrong.');
    }
    await this.perAddress.refund(address);
    await this.perAccount.refund(account);

    if (ownsResources(this.relay, accountId, interaction.params.resource)) return { login: { accountId } };
    ctx.status = 403;
    return loginPage(email, 'The URL that you gave your assistant is not that of this account.');
  }

  private async askConsent({ params, session }: Interaction): Promise<Outcome> {
    const client = await this.provider.Client.find(String(params.client_id));
    const account = await this.relay.accounts.find(String(session?.accountId));
    if (!client || !account) return { error: 'access_denied' };
    return consentPage({
      clientName: client.clientName ?? client.clientId,
      redirectUri: String(params.redirect_uri),
      email: account.email,
    });
  }

  private async grant({ params, session }: Interaction): Promise<Outcome> {
    const clientId = String(params.client_id);
    const grant = new this.provider.Grant({ accountId: session?.accountId, clientId });
    grant.addOIDCScope(`openid offline_access ${SCOPE}`);
    for (const resource of [params.resource].flat()) {
      if (typeof resource === 'string') grant.addResourceScope(resource, SCOPE);
    }
    await new Records(this.relay.database, 'Client').keepForever(clientId);
    return { consent: { grantId: await grant.save() } };
  }
}
