import type { KoaContextWithOIDC } from 'oidc-provider';
import { ACCOUNT_PATH, accountInPath, type PublicUrl } from '../public-url';
import { seeOther } from './forms';
import { notFoundPage } from './pages';

/** What people type when they look for their account. */
const ACCOUNT_GUESS = /^\/(?:account|log-?in|sign-?in)\/?$/i;

/** Gives a browser a way on from an address where nothing answered it. */
export function guideBrowser(ctx: KoaContextWithOIDC, url: PublicUrl): void {
  const { status, path } = ctx;
  if (ctx.body || ![404, 405].includes(status) || ctx.accepts('json', 'html') !== 'html') return;
  if (ACCOUNT_GUESS.test(path)) return seeOther(ctx, ACCOUNT_PATH);
  const accountId = accountInPath(path.toLowerCase().split('/', 2).join('/'));
  ctx.body = notFoundPage(accountId && url.endpointOf(accountId));
  // A body alone would make it 200.
  ctx.status = status;
}
