import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { MIB } from '../../config/limits';

// One of OWASP's recommended scrypt costs. Each hash records its own, so this can be raised.
const COST = { N: 2 ** 15, r: 8, p: 3 };
const KEY_BYTES = 32;

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64');
  const key = await derive(password, salt, COST);
  return ['scrypt', COST.N, COST.r, COST.p, salt, key.toString('base64')].join('$');
}

export async function passwordMatches(password: string, hash: string): Promise<boolean> {
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, 'base64'));
}

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  // A terminal and a browser may encode the same accented letter differently.
  const normalized = password.normalize('NFKC');
  return new Promise((resolve, reject) => {
    scrypt(normalized, salt, KEY_BYTES, { ...cost, maxmem: 256 * MIB }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}
