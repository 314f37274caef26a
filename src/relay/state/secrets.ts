import { createHmac, createPrivateKey, generateKeyPairSync, type JsonWebKey, randomBytes } from 'node:crypto';
import type { RelayDatabase } from './schema';

export interface Secrets {
  cookieKey: string;
  signingKey: JsonWebKey;
}

/** Made on the first start and kept, so that logins survive a restart. */
export async function loadSecrets(database: RelayDatabase): Promise<Secrets> {
  const cookieKey = await secret(database, 'cookie key', () => randomBytes(32).toString('base64url'));
  const signingKey = await secret(database, 'signing key', () => {
    // By way of PEM: Node can deadlock when it collects garbage while exporting a new key object as a JWK.
    const { privateKey } = generateKeyPairSync('rsa', {
      modulusLength: 2048,
      publicKeyEncoding: { type: 'spki', format: 'pem' },
      privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    });
    return JSON.stringify(createPrivateKey(privateKey).export({ format: 'jwk' }));
  });
  return { cookieKey, signingKey: JSON.parse(signingKey) as JsonWebKey };
}

/** A 256-bit key that every relay on this database shares, and that serves one purpose. */
export function keyFor({ cookieKey }: Secrets, purpose: string): Buffer {
  return createHmac('sha256', cookieKey).update(purpose).digest();
}

function secret(database: RelayDatabase, name: string, make: () => string): Promise<string> {
  return database.write(async (db) => {
    await database.lock(db, 'relay secrets');
    const row = await db.selectFrom('relay_secrets').selectAll().where('name', '=', name).executeTakeFirst();
    if (row) return row.value;
    const value = make();
    await db.insertInto('relay_secrets').values({ name, value }).execute();
    return value;
  });
}
