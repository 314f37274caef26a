import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import type { KoaContextWithOIDC, Provider, Session } from 'oidc-provider';
import { InputError } from '../../errors';
import { readForm, seeOther } from '../auth/forms';
import { loginPage } from '../auth/login-page';
import { leaveNotice, type Notice, takeNotice } from '../auth/notices';
import { type PasswordCheck, WRONG_PASSWORD } from '../auth/password-check';
import type { RelayContext } from '../context';
import { LIFETIMES } from '../limits';
import { ACCOUNT_PATH } from '../public-url';
import type { Account } from '../state/accounts';
import { keyFor } from '../state/secrets';
import { hash } from '../state/values';
import type { Tunnels } from '../tunnels';
import { accountPage, type Done } from './account-page';

const BROWSER_COOKIE = '_browser';
const COOKIE = { httpOnly: true, sameSite: 'lax', signed: true } as const;
const STALE = 'That page was out of date, so nothing was done. Try again.';
const NO_COOKIES = `${STALE} Your browser must accept cookies.`;

interface Visit {
  ctx: KoaContextWithOIDC;
  session: Session;
  form: URLSearchParams;
  /** What a form must carry, which another site cannot know. */
  token: string;
}

/** The account page. It shares its login with the consent page. Each form does no harm when sent twice. */
export class AccountRoutes {
  private readonly formKey: Buffer;

  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
    private readonly tunnels: Tunnels,
    private readonly passwords: PasswordCheck,
  ) {
    this.formKey = keyFor(relay.secrets, 'forms');
  }

  async handle(ctx: KoaContextWithOIDC): Promise<void> {
    const form = await readForm(ctx);
    const session = await this.provider.Session.get(ctx);
    const account = session.accountId ? await this.relay.accounts.find(session.accountId) : undefined;
    const visit = { ctx, session, form, token: this.tokenFor(ctx, account) };
    if (ctx.method !== 'POST') return this.show(visit, account, takeNotice(ctx, ACCOUNT_PATH));

    const action = form.get('action');
    // The second of two clicks finds its work done.
    if (action === 'log-out' && !account) return finish(ctx, 'logged-out');
    const token = action === 'log-in' ? this.tokenFor(ctx) : visit.token;
    if (!isSame(form.get('token') ?? '', token)) {
      if (ctx.cookies.get(BROWSER_COOKIE, COOKIE)) return refuse(ctx, STALE);
      // A browser that keeps no cookie would lose the notice too.
      ctx.status = 403;
      return this.show(visit, account, { problem: NO_COOKIES });
    }

    if (action === 'log-in') return this.logIn(visit);
    if (account && action === 'end') return this.end(visit, account);
    if (account && action === 'password') return this.changePassword(visit, account);
    if (action !== 'log-out') return refuse(ctx, STALE);
    await session.destroy();
    finish(ctx, 'logged-out');
  }

  private async show(
    { ctx, token }: Visit,
    account: Account | undefined,
    { done, problem, email }: Notice,
  ): Promise<void> {
    if (!account) {
      const notice = done === 'logged-out' ? 'You are logged out.' : undefined;
      ctx.body = loginPage({ for: 'account', token }, { email, problem, notice });
      return;
    }
    const { connections, accounts, url, computerClientId } = this.relay;
    const tunnel = await this.tunnels.check(account.id).catch(() => 'unknown' as const);
    const all = await connections.list(account.id);
    ctx.body = accountPage({
      email: account.email,
      endpoint: url.endpointOf(account.id),
      tunnelUrl: url.tunnelUrl,
      tunnel,
      assistants: all.filter(({ clientId }) => clientId !== computerClientId),
      computers: all.filter(({ clientId }) => clientId === computerClientId),
      cameFromOtherAccount: ctx.query.of !== undefined && ctx.query.of !== account.id,
      passwordStamp: await accounts.passwordStamp(account.email),
      token,
      done,
      problem,
    });
  }

  private async logIn({ ctx, form, session: earlier }: Visit): Promise<void> {
    const email = form.get('email') ?? '';
    const accountId = await this.passwords.verify(ctx.ip, email, form.get('password') ?? '');
    if (accountId === undefined) return refuse(ctx, WRONG_PASSWORD, email);
    await earlier.destroy();
    const session = new this.provider.Session();
    session.loginAccount({ accountId });
    await session.save(LIFETIMES.browserLogin);
    ctx.cookies.set(this.provider.cookieName('session'), session.jti, COOKIE);
    seeOther(ctx, addressOf(ctx));
  }

  private async end({ ctx, form }: Visit, account: Account): Promise<void> {
    await this.relay.connections.end(account.id, form.get('connection') ?? '');
    await this.tunnels.enforce(account.id);
    finish(ctx, 'ended');
  }

  private async changePassword({ ctx, form, session }: Visit, account: Account): Promise<void> {
    const { accounts } = this.relay;
    const isPassword = async (field: string): Promise<boolean> =>
      (await this.passwords.verify(ctx.ip, account.email, form.get(field) ?? '')) !== undefined;

    if (form.get('new') !== form.get('again')) {
      return refuse(ctx, 'The two new passwords differ, so nothing was changed.');
    }
    if (!(await isPassword('current'))) {
      const hasChanged = form.get('stamp') !== (await accounts.passwordStamp(account.email));
      // By the first of two clicks.
      if (hasChanged && (await isPassword('new'))) return finish(ctx, 'password');
      return refuse(ctx, 'The current password is wrong, so nothing was changed.');
    }
    try {
      await accounts.setPassword(account.email, form.get('new') ?? '', session.uid);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return refuse(ctx, error.message);
    }
    await this.tunnels.enforce(account.id);
    finish(ctx, 'password');
  }

  private tokenFor(ctx: KoaContextWithOIDC, account?: Account): string {
    let browser = ctx.cookies.get(BROWSER_COOKIE, COOKIE) ?? (ctx.state.browser as string | undefined);
    if (browser === undefined) {
      ctx.state.browser = browser = randomUUID();
      ctx.cookies.set(BROWSER_COOKIE, browser, COOKIE);
    }
    return createHmac('sha256', this.formKey).update(`${browser} ${account?.id}`).digest('base64url');
  }
}

function finish(ctx: KoaContextWithOIDC, done: Done | 'logged-out'): void {
  leaveNotice(ctx, ACCOUNT_PATH, { done });
}

function refuse(ctx: KoaContextWithOIDC, problem: string, email?: string): void {
  leaveNotice(ctx, addressOf(ctx), { problem, email });
}

/** The page's address, which remembers whose endpoint led to it. */
function addressOf({ query: { of } }: KoaContextWithOIDC): string {
  return typeof of === 'string' ? `${ACCOUNT_PATH}?of=${encodeURIComponent(of)}` : ACCOUNT_PATH;
}

function isSame(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hash(a)), Buffer.from(hash(b)));
}
