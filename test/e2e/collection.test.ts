import { execFileSync } from 'node:child_process';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { venvPython } from '../support/anki';
import { startSyncServer, SYNC_PASSWORD } from '../support/anki/sync-server';
import { connectClient } from '../support/client';
import { decksIn, ended, newCollection } from '../support/collection';
import { launchHttp, overStdio } from '../support/process';

const env = { ANKI_PYTHON: venvPython };

const processes = (...options: string[]) => execFileSync('ps', options, { encoding: 'utf8', maxBuffer: 1e8 });

function bridgeOn(file: string) {
  const lines = processes('-A', '-ww', '-o', 'pid,args').split('\n');
  return parseInt(lines.find((line) => line.includes('ankimcp.headless') && line.includes(file))!);
}

(process.platform === 'win32' ? describe.skip : describe)('--collection in the built server', () => {
  it.each(['idle', 'stuck'])('leaves no %s bridge behind when the server is killed', async (state) => {
    const file = newCollection();
    const syncServer = await startSyncServer();
    const server = await overStdio({
      args: ['--collection', file],
      env: { ...env, ...syncServer.newAccount().env },
    });
    try {
      await server.call('createDeck', { deckName: 'Acknowledged' });
      const bridge = bridgeOn(file);
      if (state === 'stuck') {
        const reached = syncServer.break('/', 'hang');
        server.raw('sync').catch(() => undefined);
        await reached;
      }
      process.kill(server.pid, 'SIGKILL');
      await ended(bridge);
      expect(decksIn(file)).toContain('Acknowledged');
    } finally {
      await server.stop();
      await syncServer.stop();
    }
  });

  it('serves HTTP, and shows the sync password in no log, error or process', async () => {
    const file = newCollection();
    const syncServer = await startSyncServer();
    const server = await launchHttp({
      args: ['--collection', file, '--debug'],
      env: { ...env, ...syncServer.newAccount().env },
    });
    try {
      const client = await connectClient(new StreamableHTTPClientTransport(new URL(server.origin)));
      await client.call('sync');
      syncServer.break('/');
      const error = await client.fail('sync');
      const withEnvironment = processes('eww', String(bridgeOn(file)));
      expect(withEnvironment).toContain('ANKI_PYTHON');
      const { stdout, stderr, code } = await server.stop();
      expect(code).toBe(0);
      expect(stderr).toContain('Sync failed');
      expect([error, withEnvironment, stdout, stderr].join()).not.toContain(SYNC_PASSWORD);
    } finally {
      await server.stop();
      await syncServer.stop();
    }
  });
});
