import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { decompress } from 'fzstd';
import { tempFolder } from '../folders';
import type { TestAnki } from '.';
import { eventually, exited, freePort, venvPython } from './machine';

export const SYNC_PASSWORD = 'correct-horse-battery';

export type SyncServer = Awaited<ReturnType<typeof startSyncServer>>;
export type SyncAccount = ReturnType<SyncServer['newAccount']>;

/** What happens to a request: its connection is `cut` at once or halfway through the reply, or it is left to `hang`. */
type Fault = 'cut' | 'cut-reply' | 'hang';

/** Anki's own sync server on loopback, behind a proxy that can break chosen requests. */
export async function startSyncServer(accounts = 1) {
  const port = await freePort();
  const users = Array.from({ length: accounts }, (_, i) => [
    `SYNC_USER${i + 1}`,
    `user${i}:${SYNC_PASSWORD}`,
  ]);
  const child = spawn(venvPython, ['-m', 'anki.syncserver'], {
    stdio: 'ignore',
    env: {
      ...process.env,
      ...Object.fromEntries(users),
      SYNC_BASE: tempFolder(),
      SYNC_HOST: '127.0.0.1',
      SYNC_PORT: String(port),
    },
  });
  await eventually(() => fetch(`http://127.0.0.1:${port}/health`));

  let broken: { path: string; fault: Fault; onHit: () => void } | undefined;
  let announcement: string | undefined;
  const proxy = createServer((request, response) => {
    const fault = broken && request.url!.includes(broken.path) ? broken.fault : undefined;
    if (fault) broken?.onHit();
    if (fault === 'hang') return;
    if (fault === 'cut') return void response.destroy();
    const { method, headers, url: path } = request;
    const upstream = forward({ host: '127.0.0.1', port, method, headers, path, agent: false }, (reply) => {
      if (announcement && path!.includes('/meta')) return void announce(announcement, reply, response);
      response.writeHead(reply.statusCode!, reply.headers);
      if (!fault) return void reply.pipe(response);
      reply.once('data', (chunk) =>
        response.write(chunk.subarray(0, chunk.length >> 1), () => response.destroy()),
      );
    });
    request.pipe(upstream.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');

  let used = 0;
  return {
    /** An account with nothing in it. */
    newAccount() {
      const user = `user${used++}`;
      return {
        user,
        /** Past the proxy and its faults. */
        directUrl: `http://127.0.0.1:${port}/`,
        env: {
          ANKI_SYNC_URL: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
          ANKI_SYNC_USER: user,
          ANKI_SYNC_PASSWORD: SYNC_PASSWORD,
        },
      };
    },
    /** Breaks every request whose path contains the text, until `mend`. Resolves at the first. */
    break: (path: string, fault: Fault = 'cut') =>
      new Promise<void>((onHit) => (broken = { path, fault, onHit })),
    /** Has the server send a message with each sync, until `mend`. */
    announce: (html: string) => void (announcement = html),
    mend: () => void (broken = announcement = undefined),
    async stop() {
      proxy.close().closeAllConnections();
      child.kill('SIGKILL');
      await exited(child);
    },
  };
}

async function announce(msg: string, reply: IncomingMessage, response: ServerResponse) {
  const meta = JSON.parse(Buffer.from(decompress(await buffer(reply))).toString());
  const body = Buffer.from(JSON.stringify({ ...meta, msg }));
  // A zstd frame of one block that is not compressed.
  const head = Buffer.from('28b52ffd0058000000', 'hex');
  head.writeUIntLE((body.length << 3) | 1, 6, 3);
  response.writeHead(200, { 'anki-original-size': body.length }).end(Buffer.concat([head, body]));
}

/** Syncs a test Anki as another device would, media included. It fails if a one-way sync is needed and not given. */
export async function syncDevice(anki: TestAnki, account: SyncAccount, direction?: 'upload' | 'download') {
  await anki.python(`
    import time
    auth = col.sync_login("${account.user}", "${SYNC_PASSWORD}", "${account.directUrl}")
    reply = col.sync_collection(auth, True)
    if reply.required:
        assert "${direction ?? ''}", f"a one-way sync is needed: {reply.required}"
        col.close_for_full_sync()
        col.full_upload_or_download(auth=auth, server_usn=reply.server_media_usn, upload="${direction}" == "upload")
        col.reopen(after_full_sync=True)
    col.models._clear_cache()
    while col.media_sync_status().active:
        time.sleep(0.02)`);
}
