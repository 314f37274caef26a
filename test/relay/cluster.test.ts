import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { MAX_MESSAGE_BYTES } from '../../src/config/limits';
import { introductionHeaders } from '../../src/transports/tunnel/introduction';
import { eventually, freePort } from '../support/anki';
import { describeIf } from '../support/describe-if';
import { freshDatabase } from '../support/postgres';
import { rawComputer } from '../support/remote/computer';
import { assistantTokens, refresh, register } from '../support/remote/flows';
import { redisServer, startRedis } from '../support/remote/redis';
import { rpc, startTestRelay, type TestRelay } from '../support/remote/relay';
import { openAccount, type TestUser, userOn } from '../support/remote/user';
import { textOf } from '../support/remote/visitor';

const PING = { id: 1, method: 'ping' };
const CALL = { id: 1, method: 'tools/call' };
const run = (name: string) => introductionHeaders('laptop', name);
const said = ({ body }: any) => body.result?.content?.[0].text ?? body.result ?? body.error.message;

/** A way to a server on loopback that the test can take away. */
async function gateTo(url: string) {
  let target = new URL(url);
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    const upstream = connect(Number(target.port || 5432), target.hostname);
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => undefined));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${port}` }).href,
    redirect: (other: string) => void (target = new URL(other)),
    open: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

const available = Boolean(process.env.TEST_DATABASE_URL && redisServer);
describeIf(available, 'they need TEST_DATABASE_URL, and redis-server or valkey-server')('two relays', () => {
  let database: Awaited<ReturnType<typeof freshDatabase>>;
  let redis: Awaited<ReturnType<typeof startRedis>>;
  let toPostgres: Awaited<ReturnType<typeof gateTo>>;
  let toRedis: typeof toPostgres;
  let [a, b] = [] as unknown as [TestRelay, TestRelay];
  let ana: TestUser;

  beforeAll(async () => {
    [database, redis] = await Promise.all([freshDatabase(), startRedis()]);
    [toPostgres, toRedis] = [await gateTo(database.url), await gateTo(redis.url)];
    const limits = { silenceMs: 1500, drainMs: 300, registrationsPerAddress: { points: 20, duration: 600 } };
    a = await startTestRelay({
      limits,
      env: { RELAY_DATABASE_URL: database.url, RELAY_REDIS_URL: redis.url },
    });
    const env = { RELAY_DATABASE_URL: toPostgres.url, RELAY_REDIS_URL: toRedis.url };
    b = await startTestRelay({ limits, env, publicUrl: a.origin });
    ana = await userOn(a);
  });
  afterAll(async () => {
    await Promise.all([a.stop(), b.stop()]);
    toPostgres.close();
    toRedis.close();
    await Promise.all([database.drop(), redis.stop()]);
  });

  const backInService = (expected: string) =>
    eventually(async () => {
      for (const relay of [a, b]) expect(said(await ana.call(PING, {}, relay))).toBe(expected);
    });

  test('carry calls of the largest size and slow ones, with their limit', async () => {
    const limited = await assistantTokens(ana.endpoint, ana.email, { name: 'Tutor', access: 'study' });
    await ana.connect(
      async ({ params }, { studyingOnly }) => {
        await sleep(params?.ms ?? 0);
        return params ?? studyingOnly;
      },
      b,
      run('one'),
    );
    expect(said(await rpc(ana.endpoint, limited.access_token, PING))).toBe(true);
    expect(said(await ana.call({ ...CALL, params: { ms: 2000 } }))).toEqual({ ms: 2000 });

    const old = await ana.connect(() => 'old', b);
    expect([said(await rpc(ana.endpoint, limited.access_token, CALL)), old.requests()]).toEqual([
      expect.stringContaining('too old'),
      [],
    ]);

    await ana.connect(
      ({ params }) => ({ length: params.text.length, echo: params.text.slice(0, 1e6) }),
      b,
      run('one'),
    );
    const text = '猫'.padEnd(MAX_MESSAGE_BYTES - 200, 'x');
    const { length, echo } = said(await ana.call({ ...CALL, params: { text } }));
    expect([length, echo === text.slice(0, 1e6)]).toEqual([text.length, true]);
    expect(await redis.command('keys', '*parked*')).toEqual([]);
  });

  test('show Redis no card', async () => {
    await ana.connect(({ params }) => params, b);
    const watcher = await a.context.cluster!.redis.monitor();
    let seen = '';
    watcher.on('monitor', (_time, args) => (seen += `\n${args.join(' ')}`));
    expect(said(await ana.call({ ...CALL, params: { front: 'secret card' } }))).toEqual({
      front: 'secret card',
    });
    await eventually(() => expect(seen.match(/^publish /gim)).toHaveLength(2));
    watcher.disconnect();
    expect(seen).not.toContain('secret card');
  });

  test('let a computer on one displace a computer on the other, and know when it has gone', async () => {
    const first = await ana.connect(() => 'first', a);
    const second = await ana.connect(() => 'second', b);
    for (const relay of [a, b]) expect(said(await ana.call(PING, {}, relay))).toBe('second');
    expect(await first.closed).toBe(4005);
    second.socket.close();
    await second.closed;
    expect(said(await ana.call(PING))).toContain('offline, so nothing was done');
  });

  test('end a computer at once from the account page of the other', async () => {
    const user = await userOn(a);
    const computer = await user.connect(() => 'here', b, run('one'));
    const { visitor, page } = await openAccount(a.origin, user.email);
    expect(textOf(page)).toContain('Your computer is online');
    await visitor.submit(page, {}, 'Online now');
    expect([(await user.call(PING, {}, b)).status, await computer.closed]).toEqual([503, 4002]);
  });

  test('both answer a refresh that a host sends to each at once', async () => {
    const tokens = await assistantTokens(ana.endpoint, ana.email);
    await ana.connect(() => 'here');
    for (const { body } of await Promise.all([a, b].map(({ origin }) => refresh(origin, tokens)))) {
      expect(said(await rpc(ana.endpoint, body.access_token, PING))).toBe('here');
    }
  });

  test('hand over when one stops: short calls end, and long and new ones follow the computer', async () => {
    const before = await ana.connect(undefined, b, run('one'));
    const short = ana.call(CALL);
    await eventually(() => expect(before.requests()).toHaveLength(1));
    const long = ana.call(CALL, {}, b);
    await eventually(() => expect(before.requests()).toHaveLength(2));

    const restarted = b.restart();
    before.reply(before.requests()[0], 'short');
    expect(await before.closed).toBe(4009);
    const fresh = ana.call(CALL);
    await sleep(100);
    const longId = before.requests()[1].requestId;
    const after = await ana.connect(
      (_message, { requestId }) => (requestId === longId ? 'asked again' : 'fresh'),
      a,
      run('one'),
    );
    expect((await Promise.all([short, long, fresh])).map(said)).toEqual(['short', 'asked again', 'fresh']);
    expect(after.requests()).toHaveLength(2);
    await restarted;
  });

  test.each([
    ['the same run of the client', run('one'), run('one'), 'asked again'],
    ['a client that was restarted', run('one'), run('two'), 'may still have been carried out'],
    ['a client that cannot tell a repeat', {}, {}, 'may still have been carried out'],
  ])('when one goes silent in a call, and %s comes back', async (_name, first, second, outcome) => {
    const before = await ana.connect(undefined, b, first);
    const call = ana.call(CALL);
    await eventually(() => expect(before.requests()).toHaveLength(1));
    toRedis.close();
    const after = await ana.connect(() => 'asked again', a, second);
    expect(said(await call)).toContain(outcome);
    const repeats = outcome === 'asked again' ? [before.requests()[0].requestId] : [];
    expect(after.requests().map(({ requestId }) => requestId)).toEqual(repeats);

    // It missed the news of the newer tunnel, and finds out.
    await toRedis.open();
    expect(await before.closed).toBe(4005);
    await backInService('asked again');
  });

  test('say so while Redis is away, do what needs none, and resume', async () => {
    await ana.connect(() => 'here', b);
    await redis.stop();
    await eventually(async () =>
      expect(said(await ana.call(CALL))).toMatch(/cannot reach Redis.*nothing was done/),
    );
    await ana.connect(() => 'connected meanwhile', b);
    expect(said(await ana.call(CALL, {}, b))).toBe('connected meanwhile');
    expect(textOf((await openAccount(a.origin, ana.email)).page)).toContain('cannot tell right now');
    await redis.start();
    await backInService('connected meanwhile');
    expect(a.logLines.join()).toMatch(/Redis at .* is away.*is back/s);
    expect(a.logLines.join()).not.toContain('sesame');
  });

  test('call no computer offline because Redis has come back empty', async () => {
    await ana.connect(() => 'here', b);
    toRedis.close();
    await redis.stop();
    await eventually(() => expect(a.context.cluster!.bus.isUp).toBe(false));
    await redis.start();
    await eventually(() => expect(a.context.cluster!.bus.isUp).toBe(true));
    const call = ana.call(CALL);
    await sleep(300);
    await toRedis.open();
    expect(said(await call)).toBe('here');
  });

  test('keep the reply of an older client that comes while their subscriptions are down', async () => {
    const old = await ana.connect(undefined, b);
    const call = ana.call(CALL);
    await eventually(() => expect(old.requests()).toHaveLength(1));
    await redis.command('client', 'kill', 'type', 'pubsub');
    old.reply(old.requests()[0], 'kept');
    expect([said(await call), old.requests().length]).toEqual(['kept', 1]);
    await ana.connect(() => 'here', b);
    await backInService('here');
  });

  test('run a call once when a failover leaves one on a replica, and follow the primary', async () => {
    const former = await startRedis();
    const gate = await gateTo(former.url);
    const env = { RELAY_DATABASE_URL: database.url, RELAY_REDIS_URL: gate.url };
    const c = await startTestRelay({ limits: { heartbeatMs: 1000 }, env, publicUrl: a.origin });
    try {
      const old = await ana.connect(() => 'once', c);
      old.socket.on('message', () => old.send({ type: 'pong' }));
      const key = `ankimcp:tunnel:1:${ana.id}`;
      await redis.command('set', key, String(await former.command('get', key)));
      await redis.command('config', 'set', 'repl-diskless-sync-delay', '0');
      await former.command('config', 'set', 'masterauth', 'sesame');
      await former.command('replicaof', '127.0.0.1', new URL(redis.url).port);
      await eventually(async () => expect(await former.command('role')).toContain('connected'));
      await expect(startTestRelay({ env })).rejects.toThrow('it is a replica');

      const call = ana.call(CALL);
      await sleep(1000);
      gate.redirect(redis.url);
      expect([said(await call), old.requests().length]).toEqual(['once', 1]);
    } finally {
      await c.stop();
      gate.close();
      await former.stop();
    }
  });

  test('say so while Postgres is away, keep their tunnels, and resume', async () => {
    await ana.connect(() => 'here', b);
    toPostgres.close();
    expect(said(await ana.call(CALL, {}, b))).toMatch(/cannot reach its database, so nothing was done/);
    expect(await refresh(b.origin, ana.computer)).toMatchObject({
      status: 503,
      body: { error: 'temporarily_unavailable' },
    });
    expect(await rawComputer(b.tunnelUrl, ana.computer.access_token).closed).toBe(4008);
    expect(said(await ana.call(CALL))).toBe('here');
    await toPostgres.open();
    await backInService('here');
  });

  test('count rate limits together', async () => {
    await redis.command('flushall');
    const statuses = [];
    for (let count = 0; count < 22; count++)
      statuses.push((await register((count % 2 ? a : b).origin)).status);
    expect(statuses).toEqual([...Array(20).fill(201), 429, 429]);
  });

  const start = (RELAY_REDIS_URL: string, RELAY_DATABASE_URL?: string) =>
    startTestRelay({ env: { RELAY_REDIS_URL, RELAY_DATABASE_URL } });

  test.each(['rediss', 'REDISS'])('use TLS for %s://, and name the host', async (scheme) => {
    const names: string[] = [];
    const server = createTlsServer({
      SNICallback(name, done) {
        names.push(name);
        done(new Error('no certificate'));
      },
    });
    await once(server.listen(0, 'localhost'), 'listening');
    const url = `${scheme}://localhost:${(server.address() as AddressInfo).port}`;
    await expect(start(url, database.url).finally(() => server.close())).rejects.toThrow('cannot be used');
    expect(names[0]).toBe('localhost');
  });

  test('do not start without Postgres, or with a Redis that cannot be used', async () => {
    await expect(start(`${redis.url}/99`, database.url)).rejects.toThrow('DB index is out of range');
    await redis.command('acl', 'setuser', 'keys-only', 'on', '>sesame', '~*', 'resetchannels', '+@all');
    await expect(start(redis.url.replace('//', '//keys-only'), database.url)).rejects.toThrow('&ankimcp:*');
    await expect(start(redis.url)).rejects.toThrow('needs RELAY_DATABASE_URL');
    await expect(start(redis.url.replace('sesame', 'other'), database.url)).rejects.toThrow(
      /^Redis at 127[\d.:]+ cannot be used \(WRONGPASS/,
    );
    await expect(start(`redis://127.0.0.1:${await freePort()}`, database.url)).rejects.toThrow(
      /ECONNREFUSED.*RELAY_REDIS_URL/,
    );
  });
});
