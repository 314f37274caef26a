import { replaces } from '../../src/relay/auth/same-assistant';
import { assistantTokens, authorization, computerTokens, refresh } from '../support/remote/flows';
import { rpc, startTestRelay, type TestRelay } from '../support/remote/relay';

let relay: TestRelay;
let user: Awaited<ReturnType<TestRelay['addUser']>>;
beforeAll(async () => void (relay = await startTestRelay()));
beforeEach(async () => void (user = await relay.addUser()));
afterAll(() => relay.stop());

const isLetIn = async ({ access_token }: any, { endpoint } = user) =>
  (await rpc(endpoint, access_token, { id: 1, method: 'ping' })).status !== 401;

async function consent(client_id: string, access: string) {
  const flow = await authorization(relay.origin, { client_id, resource: user.endpoint });
  const callback = await flow.approve(user.email, access);
  return async () => ({ ...(await flow.exchange(callback, { resource: user.endpoint })).body, client_id });
}

test('connecting an assistant again as "Study only" ends its tokens and codes, and leaves one row', async () => {
  const first = await assistantTokens(user.endpoint, user.email);
  const unredeemed = await consent(first.client_id, 'all');
  const limited = await (await consent(first.client_id, 'study'))();

  expect([await isLetIn(first), await isLetIn(limited)]).toEqual([false, true]);
  expect((await refresh(relay.origin, first)).body.error).toBe('invalid_grant');
  expect((await unredeemed()).error).toBe('invalid_grant');
  expect(await relay.context.connections.list(user.id)).toMatchObject([{ studyingOnly: true }]);
});

test('so it does when the assistant registers anew, and others stay', async () => {
  const other = await relay.addUser();
  const computers = [
    await computerTokens(relay.origin, user.email),
    await computerTokens(relay.origin, user.email),
  ];
  const theirs = await assistantTokens(other.endpoint, other.email, { name: 'Tutor' });
  const editor = await assistantTokens(user.endpoint, user.email, { name: 'Editor' });
  const first = await assistantTokens(user.endpoint, user.email, { name: 'Tutor' });
  await assistantTokens(user.endpoint, user.email, { name: 'Tutor', access: 'study' });

  expect([await isLetIn(first), await isLetIn(editor), await isLetIn(theirs, other)]).toEqual([
    false,
    true,
    true,
  ]);
  for (const computer of computers) expect((await refresh(relay.origin, computer)).status).toBe(200);
});

test('a consent that is denied replaces nothing', async () => {
  const first = await assistantTokens(user.endpoint, user.email);
  const flow = await authorization(relay.origin, { client_id: first.client_id, resource: user.endpoint });
  await flow.visitor.submit(await flow.logIn(user.email), { decision: 'deny' });
  expect(await isLetIn(first)).toBe(true);
});

const hosted = { clientId: 'a', name: 'Tutor', redirectUri: 'https://tutor.example/1' };
const local = { ...hosted, redirectUri: 'http://localhost:1/' };
const byDocument = { ...local, clientId: 'https://tutor.example/client.json' };

test.each([
  [
    'a hosted one that registered anew',
    hosted,
    { clientId: 'b', redirectUri: 'https://tutor.example/2' },
    true,
  ],
  ['a namesake at another site', hosted, { clientId: 'b', redirectUri: 'https://other.example/1' }, false],
  ['one program on a second device', local, { clientId: 'b' }, false],
  ['the same, known by its document', byDocument, {}, false],
  [
    'the same, with other access',
    byDocument,
    { redirectUri: 'http://localhost:2/', studyingOnly: true },
    true,
  ],
])('%s', (_, earlier, changes, isReplaced) => {
  expect(replaces({ ...earlier, ...changes }, earlier)).toBe(isReplaced);
});
