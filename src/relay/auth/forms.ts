import { errors, type KoaContextWithOIDC } from 'oidc-provider';
import { readBody } from '../http';
import { MAX_FORM_BYTES } from '../limits';

/** What was posted, if anything. Refuses a form that the browser says came from another site. */
export async function readForm(ctx: KoaContextWithOIDC): Promise<URLSearchParams> {
  if (ctx.method !== 'POST') return new URLSearchParams();
  const body = await readBody(ctx.req, MAX_FORM_BYTES);
  if (['cross-site', 'same-site'].includes(ctx.get('sec-fetch-site'))) {
    throw new errors.InvalidRequest('This form came from another site, so nothing was done.', 403);
  }
  if (body === undefined)
    throw new errors.InvalidRequest(`The form is over ${MAX_FORM_BYTES / 1024} KiB.`, 413);
  return new URLSearchParams(body);
}

export function seeOther(ctx: KoaContextWithOIDC, address: string): void {
  ctx.status = 303;
  ctx.redirect(address);
}
