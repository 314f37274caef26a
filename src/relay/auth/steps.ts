import { setTimeout as sleep } from 'node:timers/promises';
import type { KoaContextWithOIDC, Provider } from 'oidc-provider';
import type { RelayContext } from '../context';
import { LIFETIMES } from '../limits';
import { Records } from '../state/records';
import { answeredPage } from './pages';

/** Where oidc-provider takes up a login again after one of our pages. It can do so only once. */
const RESUME_PATH = /^\/(?:authorize|device)\/([\w-]+)$/;
const WAIT_MS = 5000;
const POLL_MS = 50;

interface LoginProgress {
  path: string;
  /** Absent while the step is being taken. */
  response?: { status: number; headers: Record<string, string | string[]>; body: unknown };
}

/**
 * Gives a repeated step of a login the response that the first one got. A double click or a reload repeats
 * a step, and the browser may have dropped the first response with its cookies.
 */
export class Steps {
  private readonly steps: Records;

  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
  ) {
    this.steps = new Records(relay.database, 'Step');
  }

  /** Where the response is, if this page's step has been taken. */
  async pathOf(uid: string): Promise<string | undefined> {
    return (await this.find(uid))?.path;
  }

  async takeOnce(ctx: KoaContextWithOIDC, next: () => Promise<unknown>): Promise<void> {
    const uid = ctx.method === 'GET' ? RESUME_PATH.exec(ctx.path)?.[1] : undefined;
    const cookie = this.provider.cookieName('resume');
    // Only the browser that began the login has this cookie.
    if (uid === undefined || ctx.cookies.get(cookie, { signed: true }) !== uid) return void (await next());

    const { path } = ctx;
    if (!(await this.steps.insert(uid, { path }, LIFETIMES.browserLogin))) return this.repeat(ctx, uid, next);
    await next();
    // With no parameters it has not gone on yet, as when it must log another account out first.
    if (!ctx.oidc.params || ctx.status >= 500) return this.steps.destroy(uid);

    // The provider clears the cookie, by which a repeat is known.
    const isCleared = (line: string): boolean => line.startsWith(cookie) && line.includes(`path=${path};`);
    ctx.set(
      'set-cookie',
      [ctx.response.get('set-cookie')].flat().filter((line) => line && !isCleared(line)),
    );
    const response = { status: ctx.status, headers: ctx.response.headers, body: ctx.body };
    await this.steps.upsert(uid, { path, response }, LIFETIMES.browserLogin);
  }

  private async repeat(ctx: KoaContextWithOIDC, uid: string, next: () => Promise<unknown>): Promise<void> {
    let step = await this.find(uid);
    for (let waited = 0; step && !step.response && waited < WAIT_MS; waited += POLL_MS) {
      await sleep(POLL_MS);
      step = await this.find(uid);
    }
    if (!step?.response) return void (await next());

    const { status, headers, body } = step.response;
    const { 'set-cookie': cookies = [], ...others } = headers;
    // A browser that is logged in has that cookie already, or a newer one.
    const { accountId } = await this.provider.Session.get(ctx);
    const isStale = (line: string): boolean =>
      Boolean(accountId) && line.startsWith(this.provider.cookieName('session'));
    ctx.set(
      'set-cookie',
      [cookies].flat().filter((line) => !isStale(line)),
    );

    const code = URL.parse(String(headers.location))?.searchParams.get('code');
    if (code && !(await new Records(this.relay.database, 'AuthorizationCode').isUnspent(code))) {
      ctx.body = answeredPage();
      return;
    }
    ctx.status = status;
    ctx.body = body;
    ctx.set(others);
  }

  private find(uid: string): Promise<LoginProgress | undefined> {
    return this.steps.find(uid) as Promise<LoginProgress | undefined>;
  }
}
