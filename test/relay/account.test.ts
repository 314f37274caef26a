import { introductionHeaders } from '../../src/transports/tunnel/introduction';
import { eventually } from '../support/anki';
import { assistantTokens, authorization, PASSWORD, refresh } from '../support/remote/flows';
import { rpc, startTestRelay, type TestRelay } from '../support/remote/relay';
import { openAccount, type TestUser, userOn } from '../support/remote/user';
import { textOf, Visitor } from '../support/remote/visitor';

const PING = { id: 1, method: 'ping' };
const MARKUP = '"><img src=x>';

let relay: TestRelay;
let ana: TestUser;
let ben: TestUser;

beforeAll(async () => {
  relay = await startTestRelay();
  [ana, ben] = [await userOn(relay), await userOn(relay)];
});
afterAll(() => relay.stop());
afterEach(() => jest.restoreAllMocks());

test("a tunnel's address leads a browser to the page, and still challenges an MCP client", async () => {
  const visitor = new Visitor(relay.origin);
  const login = await visitor.open(ana.endpoint);
  const wrong = await visitor.submit(login, { email: MARKUP, password: 'wrong' });
  expect([wrong.status, wrong.html.includes('<img')]).toEqual([403, false]);
  const page = textOf(await visitor.submit(wrong, { email: ana.email, password: PASSWORD }));
  expect(page).toMatch(`Logged in as ${ana.email} Log out Your computer is offline.`);
  expect(page).toContain(ana.endpoint);
  expect(textOf(await visitor.open(ben.endpoint))).toContain("another account's");
  expect((await fetch(ana.endpoint, { headers: { accept: 'text/event-stream' } })).status).toBe(401);
});

test('it shows who is connected, by names that stay text, and when each was last used', async () => {
  const { visitor } = await openAccount(relay.origin, ana.email);
  const limited = await assistantTokens(ana.endpoint, ana.email, { name: MARKUP, access: 'study' });
  await ana.connect(() => ({}), relay, introductionHeaders(`${MARKUP}猫`, 'run'));
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 600_000);
  await rpc(ana.endpoint, limited.access_token, PING);

  await eventually(async () => {
    const page = await visitor.open('/account');
    expect(page.html).not.toContain('<img');
    expect(textOf(page)).toContain('Your computer is online.');
    expect(textOf(page)).toMatch(
      /src=x> Study only, at a program on your device \S+ Last used just now. Added 10 minutes ago/,
    );
    expect(textOf(page)).toMatch(/Study and edit, at [^L]+ Not used yet. Added 10 minutes ago/);
    expect(textOf(page)).toContain(`${MARKUP}猫 Online now.`);
  }, 5000);
});

test('a forged form does nothing', async () => {
  const [own, other] = [
    await openAccount(relay.origin, ana.email),
    await openAccount(relay.origin, ben.email),
  ];
  const connection = /name="connection" value="(.*?)"/.exec(own.page.html)![1]!;
  const tokenIn = ({ html }: { html: string }) => /name="token" value="(.*?)"/.exec(html)![1]!;
  const before = await relay.context.connections.list(ana.id);
  const password = { current: PASSWORD, new: 'forged password', again: 'forged password' };

  for (const action of ['end', 'password', 'log-out', 'log-in']) {
    const post = async (token: string, headers = {}) => {
      const form = { action, token, connection, ...password, email: ben.email, password: PASSWORD };
      return (await own.visitor.open('/account', new URLSearchParams(form), headers)).status;
    };
    expect([await post(''), await post(tokenIn(other.page))]).toEqual([403, 403]);
    expect(await post(tokenIn(own.page), { 'sec-fetch-site': 'same-site' })).toBe(403);
  }
  await other.visitor.submit(other.page, { connection }, 'Disconnect');
  expect(await relay.context.connections.list(ana.id)).toEqual(before);
  expect(textOf(await own.visitor.open('/account'))).toContain(ana.email);
});

test('Disconnect, clicked twice, ends that assistant or computer at once and no other', async () => {
  const user = await userOn(relay);
  const other = await assistantTokens(user.endpoint, user.email, { name: 'Unwanted' });
  const computer = await user.connect(() => 'here');
  const { visitor, page } = await openAccount(relay.origin, user.email);

  await visitor.submit(page, {}, 'Unwanted');
  const after = textOf(await visitor.submit(page, {}, 'Unwanted'));
  expect([after.includes('has ended'), after.includes('Unwanted')]).toEqual([true, false]);
  expect((await rpc(user.endpoint, other.access_token, PING)).status).toBe(401);
  expect((await refresh(relay.origin, other)).body.error).toBe('invalid_grant');
  expect((await user.call(PING)).body.result).toBe('here');

  expect(textOf(await visitor.submit(page, {}, 'A computer'))).toContain('is offline');
  expect([(await user.call(PING)).status, await computer.closed]).toEqual([503, 4002]);
  expect((await refresh(relay.origin, user.computer)).body.error).toBe('invalid_grant');
});

test('a new password needs the current one, and logs out everything but this browser', async () => {
  const user = await userOn(relay);
  const computer = await user.connect(() => 'here');
  const [{ visitor, page }, elsewhere] = [
    await openAccount(relay.origin, user.email),
    await openAccount(relay.origin, user.email),
  ];
  const change = async (current: string, next: string, again = next) =>
    textOf(await visitor.submit(page, { current, new: next, again }, 'Change password'));

  expect(await change('wrong', 'a new password')).toContain('current password is wrong');
  expect(await change(PASSWORD, 'a new password', 'a typo')).toContain('differ');
  expect(await change(PASSWORD, 'short')).toContain('8 to 1000 characters');
  expect((await user.call(PING)).body.result).toBe('here');

  for (let clicks = 0; clicks < 2; clicks++)
    expect(await change(PASSWORD, 'a new password')).toContain('password is changed');
  expect([(await user.call(PING)).status, await computer.closed]).toEqual([401, 4002]);
  expect(textOf(await elsewhere.visitor.open('/account'))).not.toContain(user.email);
  expect(await relay.context.accounts.verify(user.email, 'a new password')).toBe(user.id);
});

test('logging out, clicked twice, ends the login of the browser and no connection', async () => {
  const { visitor, page } = await openAccount(relay.origin, ben.email);
  const withOldCookie = visitor.copy();
  for (const each of [visitor, withOldCookie])
    expect(textOf(await each.submit(page, {}, 'Log out'))).toContain('You are logged out.');
  expect((await visitor.open((await authorization(relay.origin)).link)).html).toContain('type="password"');
  expect((await ben.call(PING)).status).toBe(503);
});

test('the consent page says who is logged in, and lets them switch', async () => {
  const earlier = await authorization(relay.origin);
  const kept = (await earlier.exchange(await earlier.approve(ana.email))).body;
  const [{ visitor }, flow] = [earlier, await authorization(relay.origin)];
  const consent = await visitor.open(flow.link);
  expect(textOf(consent)).toContain(`Logged in as ${ana.email}`);

  const login = await visitor.open(new URL(/href="(.*?)">Use another/.exec(consent.html)![1]!, consent.url));
  const switched = await visitor.submit(login, { email: ben.email, password: PASSWORD });
  expect(textOf(switched)).toContain(`Logged in as ${ben.email}`);
  const { body } = await flow.exchange((await visitor.submit(switched, { decision: 'allow' })).url);
  expect((await rpc(ben.endpoint, body.access_token, PING)).status).toBe(503);
  expect((await refresh(relay.origin, { ...earlier, ...kept })).status).toBe(200);
});

test('a call that may only study says so, also after a refresh, and goes to no client that is too old', async () => {
  const first = await assistantTokens(ben.endpoint, ben.email, { name: 'Tutor', access: 'study' });
  const { access_token } = (await refresh(relay.origin, first)).body;
  const call = async () =>
    (await rpc(ben.endpoint, access_token, { id: 1, method: 'tools/call' })).body.result;

  const old = await ben.connect(() => 'old');
  expect((await call()).content[0].text).toMatch(/too old.*nothing was done.*Update ankimcp/);
  expect(old.requests()).toEqual([]);
  expect((await ben.call(PING)).body.result).toBe('old');
  expect(textOf((await openAccount(relay.origin, ben.email)).page)).toContain('Update ankimcp on it');

  await ben.connect((_message, { studyingOnly }) => studyingOnly, relay, introductionHeaders('new', 'run'));
  expect([await call(), (await ben.call(PING)).body.result]).toEqual([true, false]);
});
