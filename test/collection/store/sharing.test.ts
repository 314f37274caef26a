import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import type { DatabaseLocation } from '../../../src/database/location';
import { describeCluster, describePostgres, startCluster } from '../../support/postgres';
import { overHttp, overStdio } from '../../support/process';
import { afterTest, newPostgres, onBothDatabases, query, serve, variablesFor } from '../../support/store';

async function spawnOn(place: DatabaseLocation, start: typeof overStdio | typeof overHttp = overStdio) {
  const server = await start({ env: variablesFor(place) });
  afterTest(server.stop);
  return server;
}

const times = <T>(count: number, work: (n: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, n) => work(n)));

onBothDatabases('several processes', (newPlace) => {
  test('start together, and every add and grade counts', async () => {
    const place = await newPlace();
    const servers = await Promise.all([spawnOn(place), spawnOn(place), spawnOn(place, overHttp)]);
    const added = await times(60, (n) => servers[n % 3]!.call('add_card', { front: `card ${n}`, back: 'a' }));
    expect(new Set(added.map((card) => card.card_id)).size).toBe(60);

    const { card_id } = added[0];
    const [graded, searches] = await Promise.all([
      times(30, (n) => servers[n % 3]!.call('grade_card', { card_id, rating: 'again' })),
      times(3, (n) => servers[n]!.call('list_cards', { q: 'CARD', limit: 100 })),
    ]);
    expect(new Set(graded.map((result) => result.reps)).size).toBe(30);
    expect(searches.map((found) => found.cards.length)).toEqual([60, 60, 60]);
    expect(await servers[0].call('stats')).toMatchObject({ total: 60, reviews: 30 });
    expect(await query(place, 'select count(*) as n from ankimcp_log')).toEqual([{ n: 30 }]);
  });

  test('each records its own write to a card alone, so undoing one keeps the others', async () => {
    const place = await newPlace();
    const { call, add, rows, settings } = await serve(place);
    const card_id = await add('shared');
    const servers = await times(3, () =>
      overStdio({ env: { ...variablesFor(place), ANKIMCP_HOME: settings.home } }),
    );
    for (const server of servers) afterTest(server.stop);

    const [grades, edits] = await Promise.all([
      times(40, (n) => servers[n % 2]!.call('grade_card', { card_id, rating: 'again' })),
      times(20, (n) => servers[2]!.call('edit_card', { card_id, back: `back ${n}` })),
    ]);
    for (const { changeId } of edits.reverse()) await call('undo_change', { change_id: changeId });
    for (const { changeId, reps } of grades.sort((a, b) => b.reps - a.reps)) {
      expect(await rows.get([card_id])).toMatchObject([{ back: 'answer', reps }]);
      await call('undo_change', { change_id: changeId });
    }
    expect(await rows.get([card_id])).toMatchObject([{ reps: 0, log: [] }]);
  });

  test('one that is killed loses nothing that it acknowledged', async () => {
    const place = await newPlace();
    const victim = await overStdio({ env: variablesFor(place) });
    const acknowledged: number[] = [];
    const study = async () => {
      for (;;) {
        const { card_id } = await victim.call('add_card', { front: 'q', back: 'a' });
        await victim.call('grade_card', { card_id, rating: 3 });
        if (acknowledged.push(card_id) === 25) process.kill(victim.pid, 'SIGKILL');
      }
    };
    await Promise.allSettled([study(), study(), study()]);

    const { rows, call } = await serve(place);
    const cards = await rows.get(acknowledged);
    expect(cards.length).toBeGreaterThanOrEqual(25);
    expect(cards.map((card) => [card.reps, card.log.length])).toEqual(acknowledged.map(() => [1, 1]));
    const [logged] = await query(place, 'select count(*) as n from ankimcp_log');
    expect((await call('stats')).reviews).toBe(logged.n);
  });
});

/** A way to Postgres that can hang up when the client next sends some word. */
async function faultyRoute(url: string) {
  const target = new URL(url);
  let fault: { word: string; deliver: boolean } | undefined;
  const proxy = createServer((client) => {
    const server = connect(Number(target.port || 5432), target.hostname);
    for (const socket of [client, server]) socket.on('error', () => undefined);
    client.on('close', () => server.end());
    server.pipe(client);
    client.on('data', (data) => {
      if (!fault || !data.includes(fault.word)) return void server.write(data);
      if (fault.deliver) server.write(data);
      fault = undefined;
      server.resume();
      client.destroy();
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => proxy.close());
  const host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return {
    place: { kind: 'postgres', url: Object.assign(new URL(url), { host }).href } as const,
    hangUpAt: (word: string, deliver = false) => (fault = { word, deliver }),
  };
}

describePostgres('a dropped connection', () => {
  test('is replaced unnoticed, whether idle or before the commit', async () => {
    const route = await faultyRoute((await newPostgres()).url);
    const { add, call } = await serve(route.place);
    const card_id = await add('q');
    for (const word of ['begin', 'update cards']) {
      route.hangUpAt(word);
      await call('grade_card', { card_id, rating: 3 });
    }
    route.hangUpAt('select');
    expect((await call('stats')).reviews).toBe(2);
  });

  test('during the commit is reported as unknown, and the write is not repeated', async () => {
    const route = await faultyRoute((await newPostgres()).url);
    const { add, fail, call } = await serve(route.place);
    const card_id = await add('q');
    route.hangUpAt('commit', true);
    expect(await fail('grade_card', { card_id, rating: 3 })).toContain('may or may not have been saved');
    expect((await call('grade_card', { card_id, rating: 3 })).reps).toBe(2);
  });
});

describeCluster('a Postgres restart', () => {
  test('fails calls clearly while it lasts, and no longer', async () => {
    const cluster = await startCluster();
    afterTest(cluster.remove);
    const server = await spawnOn({ kind: 'postgres', url: cluster.url });
    await times(5, (n) => server.call('add_card', { front: `card ${n}`, back: 'a' }));

    await cluster.stop();
    expect(await server.fail('add_card', { front: 'q', back: 'a' })).toContain(
      'Check that Postgres is running',
    );
    await cluster.start();
    await server.call('add_card', { front: 'q', back: 'a' });
    expect((await server.call('stats')).total).toBe(6);
  });
});
