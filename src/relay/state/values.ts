import { createHash } from 'node:crypto';

/** The id of one of these is the secret itself, so only its hash is stored. */
export const TOKEN_KINDS = ['AccessToken', 'RefreshToken', 'AuthorizationCode'];

export function hash(id: string): string {
  return createHash('sha256').update(id).digest('base64url');
}

/** In seconds, as OAuth counts. */
export function now(): number {
  return Math.floor(Date.now() / 1000);
}
