import type { KoaContextWithOIDC } from 'oidc-provider';
import { MAX_EMAIL_LENGTH } from '../state/accounts';
import { seeOther } from './forms';

// What a form led to is told once, on the page that follows. In the address, or in the response to the
// form itself, it would be told again at each reload.

const NAME = '_notice';
const COOKIE = { httpOnly: true, sameSite: 'lax', signed: true } as const;

export interface Notice {
  /** A key that the page has words for. */
  done?: string;
  problem?: string;
  /** What was typed, so that it need not be typed again. */
  email?: string;
}

/** Sends the browser to one of our own addresses, with a notice for that page alone. */
export function leaveNotice(ctx: KoaContextWithOIDC, address: string, notice: Notice): void {
  // A browser drops a large cookie.
  const json = JSON.stringify({ ...notice, email: notice.email?.slice(0, MAX_EMAIL_LENGTH) });
  const [path] = address.split('?');
  ctx.cookies.set(NAME, Buffer.from(json).toString('base64url'), { ...COOKIE, path });
  seeOther(ctx, address);
}

/** The notice that was left, which is then gone. A problem also sets the page's status. */
export function takeNotice(ctx: KoaContextWithOIDC, path: string): Notice {
  const value = ctx.cookies.get(NAME, COOKIE);
  if (!value) return {};
  ctx.cookies.set(NAME, null, { ...COOKIE, path });
  const notice = JSON.parse(Buffer.from(value, 'base64url').toString()) as Notice;
  if (notice.problem) ctx.status = 403;
  return notice;
}
