import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from 'pg';
import { freePort } from './anki/machine';
import { describeIf } from './describe-if';

const serverUrl = process.env.TEST_DATABASE_URL;
const binaries = findBinaries();

/** `describe`, for tests that call `freshDatabase`. */
export const describePostgres = describeIf(Boolean(serverUrl), 'TEST_DATABASE_URL names no Postgres server');

/** `describe`, for tests that call `startCluster`. */
export const describeCluster = describeIf(binaries !== undefined, "Postgres's initdb was not found");

export async function queryPostgres(url: string, text: string, values: unknown[] = []) {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** An empty database on the server that TEST_DATABASE_URL names. */
export async function freshDatabase() {
  const name = `ankimcp_test_${randomUUID().replaceAll('-', '')}`;
  await queryPostgres(serverUrl!, `create database ${name}`);
  const url = new URL(serverUrl!);
  url.pathname = name;
  return { url: url.href, drop: () => queryPostgres(serverUrl!, `drop database ${name} with (force)`) };
}

/** A server of the test's own, which it may stop and start. */
export async function startCluster({ tls = false } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'ankimcp-postgres-'));
  const owner = unprivilegedUser();
  if (owner) await chown(folder, owner.uid, owner.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(binaries!, program), ['-D', join(folder, 'data'), ...args], {
      cwd: folder,
      ...owner,
    });

  const port = await freePort();
  const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c ssl=${tls}`;
  const start = () => run('pg_ctl', '-o', options, '-l', join(folder, 'log'), '-w', 'start');
  const stop = () => run('pg_ctl', '-m', 'fast', '-w', 'stop');
  await run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  const certificate = join(folder, 'data', 'server.crt');
  if (tls) {
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
    const key = ['-newkey', 'rsa:2048', '-nodes', '-keyout', join(folder, 'data', 'server.key')];
    execFileSync('openssl', ['req', '-x509', ...key, ...subject, '-out', certificate], {
      stdio: 'pipe',
      ...owner,
    });
  }
  await start();

  const remove = async () => {
    if (existsSync(join(folder, 'data', 'postmaster.pid'))) await stop();
    await rm(folder, { recursive: true });
  };
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, certificate, start, stop, remove };
}

function findBinaries() {
  // Debian keeps the server's programs off the PATH.
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian) ? readdirSync(debian).map((name) => join(debian, name, 'bin')) : [];
  const folders = [...versions, ...(process.env.PATH ?? '').split(delimiter)];
  return folders.find((folder) => ['initdb', 'initdb.exe'].some((name) => existsSync(join(folder, name))));
}

/** Postgres refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}
