import { sql } from 'kysely';
import { digestOf } from '../files';
import { asStored } from '../names';
import type { Session } from './session';

// Media files lie in the database, so that servers which share it share them too.

export async function fileNames(session: Session): Promise<string[]> {
  return (await session.rows<{ name: string }>(sql`select name from ankimcp_media`)).map(({ name }) => name);
}

export async function storedFile(session: Session, name: string): Promise<Buffer | undefined> {
  const [file] = await session.rows<{ bytes: Uint8Array }>(
    sql`select bytes from ankimcp_media where name = ${asStored(name)}`,
  );
  return file && Buffer.from(file.bytes);
}

export async function fileDigests(session: Session, names: string[]): Promise<(string | null)[]> {
  const query = sql`select name, digest from ankimcp_media where ${session.among('name', names.map(asStored))}`;
  const found = new Map(
    (await session.rows<{ name: string; digest: string }>(query)).map((file) => [file.name, file.digest]),
  );
  return names.map((name) => found.get(asStored(name)) ?? null);
}

export function storeFile(session: Session, name: string, bytes: Buffer): Promise<void> {
  return session.put('ankimcp_media', [{ name, digest: digestOf(bytes), bytes }]);
}
