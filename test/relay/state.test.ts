import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import type { Environment } from '../../src/config/settings';
import { sqliteDriver } from '../../src/database/sqlite';
import { deleteExpiredRecords, Records } from '../../src/relay/state/records';
import { openRelayDatabase } from '../../src/relay/state/schema';
import { eventually } from '../support/anki';
import { fixturePath, tempFolder } from '../support/folders';
import { describePostgres, freshDatabase, queryPostgres } from '../support/postgres';
import { rawComputer } from '../support/remote/computer';
import {
  assistantTokens,
  authorization,
  computerTokens,
  PASSWORD,
  REDIRECT_URI,
  refresh,
  register,
} from '../support/remote/flows';
import { rpc, startTestRelay, type TestRelay } from '../support/remote/relay';

let relay: TestRelay;

afterEach(() => jest.restoreAllMocks());

type Place = { env?: Environment; drop?: () => Promise<unknown> };

function formatOneTest(load: (statements: string[]) => Promise<Place>) {
  test('a database of format 1 keeps its passwords, endpoints, computers and assistants', async () => {
    const place = await load(readFileSync(fixturePath('relay-1.sql'), 'utf8').trim().split('\n'));
    jest.spyOn(Date, 'now').mockReturnValue(Date.parse('2026-12-26'));
    relay = await startTestRelay({ env: place.env, publicUrl: 'http://127.0.0.1:42913' });
    try {
      const id = await relay.context.accounts.verify('ana@example.org', PASSWORD);
      expect(id).toBe('546216fb-abe4-480a-ad0b-50d30f38d5d0');
      expect(await relay.context.connections.list(id!)).toMatchObject([
        { name: 'Tutor', redirectUri: REDIRECT_URI, usedAt: 1798237900 },
        { clientId: 'ankimcp-cli', usedAt: 1798194302 },
      ]);

      const computer = await refresh(relay.origin, {
        refresh_token: 'BPI1pRLiTSp-INVBdh3Dv4CpNaUvAAByuFMEqOtEMA0',
      });
      await rawComputer(relay.tunnelUrl, computer.body.access_token, () => 'no limit').established;
      const assistant = await refresh(relay.origin, {
        client_id: 'Yi0tJlF1JgUk-g1qBtPO2a6rserRcuDhOpwD-fS5zA3',
        refresh_token: 'iX0E10ouyud30eoat7BDXJ0N7iwPW5CT3nVFlLoH0oP',
      });
      const reply = await rpc(`${relay.origin}/${id}`, assistant.body.access_token, {
        id: 1,
        method: 'ping',
      });
      expect(reply.body.result).toBe('no limit');
    } finally {
      await relay.stop();
      await place.drop?.();
    }
  });
}

function stateTests(newPlace: () => Promise<Place>) {
  let place: Place;
  beforeEach(async () => {
    place = await newPlace();
    relay = await startTestRelay({ env: place.env });
  });
  afterEach(async () => {
    await relay.stop();
    await place.drop?.();
  });

  test('a restart lets calls finish, and keeps accounts, tokens and a login under way', async () => {
    const { email, endpoint } = await relay.addUser();
    const [computer, assistant] = [
      await computerTokens(relay.origin, email),
      await assistantTokens(endpoint, email),
    ];
    const flow = await authorization(relay.origin);
    const consent = await flow.logIn(email);
    const before = rawComputer(relay.tunnelUrl, computer.access_token);
    await before.established;
    const underWay = rpc(endpoint, assistant.access_token, { id: 1, method: 'ping' });
    await eventually(() => expect(before.requests()).toHaveLength(1));

    const restarted = relay.restart();
    before.reply(before.requests()[0], 'before');
    expect([(await underWay).body.result, await before.closed]).toEqual(['before', 4009]);
    await restarted;

    expect(await rawComputer(relay.tunnelUrl, computer.access_token, () => 'after').established).toBe(
      endpoint,
    );
    const finished = await flow.exchange((await flow.visitor.submit(consent, { decision: 'allow' })).url);
    for (const { access_token } of [
      assistant,
      (await refresh(relay.origin, assistant)).body,
      finished.body,
    ]) {
      expect((await rpc(endpoint, access_token, { id: 1, method: 'ping' })).body.result).toBe('after');
    }
  });

  test('a code is spent once, even by two requests at the same time', async () => {
    const { email } = await relay.addUser();
    const code = (await (await authorization(relay.origin)).approve(email)).searchParams.get('code')!;
    const codes = new Records(relay.context.database, 'AuthorizationCode');
    const outcomes = await Promise.allSettled([codes.consume(code), codes.consume(code)]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  test('a registration that nobody used expires, and one that was let in stays', async () => {
    const { email, endpoint } = await relay.addUser();
    const [used, unused] = [await assistantTokens(endpoint, email), (await register(relay.origin)).body];
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 31 * 86_400_000);
    await deleteExpiredRecords(relay.context.database);
    const clients = new Records(relay.context.database, 'Client');
    expect(await clients.find(used.client_id)).toBeDefined();
    expect(await clients.find(unused.client_id)).toBeUndefined();
    expect((await refresh(relay.origin, used)).status).toBe(200);
  });

  test('accounts are named by email in any case, and bad input changes nothing', async () => {
    const { accounts } = relay.context;
    const ana = await accounts.add(' Ana@Example.org', 'caf\u00e9 au lait');
    await expect(accounts.add('ANA@example.org', PASSWORD)).rejects.toThrow('already has an account');
    await expect(accounts.add('ben', PASSWORD)).rejects.toThrow('not "ben"');
    await expect(accounts.add('ben@example.org', 'short')).rejects.toThrow('8 to 1000 characters, not 5');
    await expect(accounts.remove('ben@example.org')).rejects.toThrow('no account "ben@example.org"');
    expect(await accounts.list()).toEqual([{ id: ana.id, email: 'ana@example.org' }]);
    expect(await accounts.verify('ana@example.org', 'cafe\u0301 au lait')).toBe(ana.id);
    expect(await accounts.verify('ana@example.org\0', PASSWORD)).toBeUndefined();
  });

  test('a newer format is refused', async () => {
    await relay.context.database.write((db) => sql`update ankimcp_formats set version = 99`.execute(db));
    await expect(openRelayDatabase(relay.settings)).rejects.toThrow(/format 99.*untouched/);
  });
}

describe('on SQLite', () => {
  describe('anew', () => stateTests(async () => ({})));
  formatOneTest(async (statements) => {
    const home = tempFolder();
    const file = sqliteDriver()(join(home, 'relay.db'));
    for (const statement of statements) file.prepare(statement).run([]);
    file.close();
    return { env: { ANKIMCP_HOME: home } };
  });
});

describePostgres('on Postgres', () => {
  const newPlace = async (statements: string[] = []) => {
    const { url, drop } = await freshDatabase();
    await queryPostgres(url, statements.join('\n'));
    return { env: { RELAY_DATABASE_URL: url }, drop };
  };
  describe('anew', () => stateTests(newPlace));
  formatOneTest(newPlace);
});

test('while its database is down, the relay does not say that tokens are bad', async () => {
  relay = await startTestRelay();
  const { email, endpoint } = await relay.addUser();
  const computer = await computerTokens(relay.origin, email);
  jest.spyOn(relay.context.database, 'read').mockRejectedValue(new Error('down'));
  expect(await rawComputer(relay.tunnelUrl, computer.access_token).closed).toBe(4008);
  expect((await rpc(endpoint, 'token', {})).status).toBe(503);
  expect((await refresh(relay.origin, computer)).status).toBe(500);
  await relay.stop();
});
