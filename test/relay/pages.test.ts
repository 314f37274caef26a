import { eventually } from '../support/anki';
import { authorization, PASSWORD, postForm, register } from '../support/remote/flows';
import { startTestRelay, type TestRelay } from '../support/remote/relay';
import { openAccount, type TestUser, userOn } from '../support/remote/user';
import { textOf, type Visit, Visitor } from '../support/remote/visitor';

const DAY_MS = 86_400_000;

let relay: TestRelay;
let ana: TestUser;

beforeAll(async () => {
  relay = await startTestRelay();
  ana = await userOn(relay);
});
afterAll(() => relay.stop());
afterEach(() => jest.restoreAllMocks());

const later = (ms: number) => jest.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);
const accountText = async ({ email }: TestUser, { origin } = relay) =>
  textOf((await openAccount(origin, email)).page);

describe('last use', () => {
  test('is not claimed until there is one, and counts a call right after the consent', async () => {
    const user = await userOn(relay);
    const before = await accountText(user);
    expect([before.includes('Last used'), before.match(/Not used yet/g)?.length]).toEqual([false, 2]);
    await user.call({ id: 1, method: 'ping' });
    expect(await accountText(user)).toMatch(/Last used just now.*A computer Not used yet/);
  });

  test('of a computer is when the relay stopped, not when its tunnel opened', async () => {
    const user = await userOn(relay);
    await user.connect();
    await accountText(user);
    later(3 * DAY_MS);
    await relay.restart();
    expect(await accountText(user)).toContain('A computer Last used just now. Added 3 days ago.');
  });

  test('is written while a tunnel stays open, for a relay that is killed or cannot find it', async () => {
    const quick = await startTestRelay({ limits: { heartbeatMs: 100 } });
    try {
      const [user, idle] = [await userOn(quick), await userOn(quick)];
      const computer = await user.connect();
      computer.socket.on('message', () => computer.send({ type: 'pong', timestamp: 0 }));
      await accountText(user, quick);
      const then = Date.now() + 3 * DAY_MS;
      const clock = Date.now.bind(Date);
      jest.spyOn(Date, 'now').mockImplementation(() => clock() + 3 * DAY_MS);
      const uses = async ({ id }: TestUser) =>
        (await quick.context.connections.list(id)).flatMap(({ usedAt }) => usedAt ?? []);
      await eventually(async () => expect((await uses(user))[0]).toBeGreaterThan(then / 1000 - 1));
      expect([computer.socket.readyState, await uses(idle)]).toEqual([computer.socket.OPEN, []]);
    } finally {
      await quick.stop();
    }
  });
});

describe('a notice', () => {
  async function expectOnce(visitor: Visitor, page: Visit, notice: string) {
    expect(textOf(page)).toContain(notice);
    const reloaded = await visitor.reload(page);
    expect([reloaded.status, /<p role=/.test(reloaded.html)]).toEqual([200, false]);
    return reloaded;
  }

  test('on the account page is gone after a reload, and an address cannot claim one', async () => {
    const { visitor, page } = await openAccount(relay.origin, (await userOn(relay)).email);
    const change = { current: PASSWORD, new: 'a new password', again: 'a new password' };
    for (const [button, fields, notice] of [
      ['Disconnect', {}, 'has ended'],
      ['Disconnect', { token: 'old' }, 'out of date'],
      ['Change password', { ...change, again: 'a typo' }, 'differ'],
      ['Change password', { ...change, current: 'wrong' }, 'current password is wrong'],
      ['Change password', change, 'password is changed'],
    ] as const) {
      await expectOnce(visitor, await visitor.submit(page, fields, button), notice);
    }
    expect(textOf(await visitor.open('/account?done=password'))).not.toContain('is changed');
    await expectOnce(visitor, await visitor.submit(page, {}, 'Log out'), 'logged out');
  });

  test('of a wrong password keeps the email, and a reload guesses no more', async () => {
    const verify = jest.spyOn(relay.context.accounts, 'verify');
    const { visitor, link } = await authorization(relay.origin);
    for (const address of [link, ana.endpoint]) {
      const login = await visitor.open(address);
      const wrong = await visitor.submit(login, { email: '猫@example.org', password: 'wrong' });
      expect([wrong.url.href, wrong.html.includes('value="猫@example.org"')]).toEqual([login.url.href, true]);
      await expectOnce(visitor, wrong, 'password is wrong');
    }
    expect(verify).toHaveBeenCalledTimes(2);
  });

  test('reaches a browser that keeps no cookie', async () => {
    const login = await new Visitor(relay.origin).open('/account');
    const page = await new Visitor(relay.origin).submit(login, { email: ana.email, password: PASSWORD });
    expect([page.status, textOf(page)]).toEqual([403, expect.stringContaining('must accept cookies')]);
  });
});

describe('the login page says what it is for, also after a wrong password', () => {
  async function expectPurpose(visitor: Visitor, login: Visit, purpose: string) {
    const wrong = await visitor.submit(login, { email: 'nobody', password: 'wrong' });
    for (const page of [login, wrong]) expect(textOf(page)).toContain(purpose);
  }

  test('the account page', async () => {
    const visitor = new Visitor(relay.origin);
    await expectPurpose(visitor, await visitor.open('/account'), 'opens your account page');
  });

  test.each([
    ['<b>Tutor</b>', 'An app that calls itself <b>Tutor</b>, at a program on your device'],
    [undefined, 'An app that gives no name, at a program on your device'],
  ])('the assistant %s', async (client_name, purpose) => {
    const { client_id } = (await register(relay.origin, { client_name })).body;
    const { visitor, link } = await authorization(relay.origin, { client_id });
    await expectPurpose(visitor, await visitor.open(link), purpose);
  });

  test('a computer', async () => {
    const { body } = await postForm(`${relay.origin}/auth/device`, {
      client_id: 'ankimcp-cli',
      scope: 'openid',
    });
    const visitor = new Visitor(relay.origin);
    const login = await visitor.submit(await visitor.open(body.verification_uri_complete), {
      confirm: 'yes',
    });
    await expectPurpose(visitor, login, `the computer that shows the code ${body.user_code}.`);
  });
});

describe('a browser at an address with no page', () => {
  test.each(['/login', '/Sign-in/', '/account/'])('is led from %s to the login', async (path) => {
    expect(await new Visitor(relay.origin).open(path)).toMatchObject({
      status: 200,
      url: { pathname: '/account' },
    });
  });

  test('is told the address that an assistant needs, and a program still gets 404', async () => {
    for (const rest of ['/mcp', '/sse/']) {
      const page = await new Visitor(relay.origin).open(ana.endpoint + rest);
      expect([page.status, textOf(page)]).toEqual([
        404,
        expect.stringContaining(`after it: ${ana.endpoint} `),
      ]);
    }
    for (const address of [`${ana.endpoint}/mcp`, `${relay.origin}/login`]) {
      const response = await fetch(address, { redirect: 'manual' });
      expect([response.status, (await response.text()).includes('<html')]).toEqual([404, false]);
    }
  });

  test.each(['/mcp', '/auth/token', '/6f1c-cut-short', '/interaction/gone'])(
    'has a way on from %s',
    async (path) => {
      const { status, html } = await new Visitor(relay.origin).open(path);
      expect([status >= 400, html.includes('href="/account"')]).toEqual([true, true]);
    },
  );
});

test('"Use another account" is offered only where another account could allow the request', async () => {
  const small = await startTestRelay();
  try {
    const { email, endpoint } = await small.addUser();
    const consent = async (resource?: string) =>
      textOf(await (await authorization(small.origin, { resource })).logIn(email));
    expect(await consent()).toContain(`Logged in as ${email}. An app`);

    const other = await small.addUser();
    const named = await consent(endpoint);
    expect(named).not.toContain('Use another account');
    expect(named).toContain("give the app that one's address");
    expect(await consent(other.endpoint)).toContain('Log in with the account that it belongs to');

    const { visitor, logIn } = await authorization(small.origin);
    const offer = await logIn(email);
    expect(textOf(offer)).toContain('Use another account');
    const login = await visitor.open(new URL('?switch', offer.url));
    const wrong = await visitor.submit(login, { email: other.email, password: 'wrong' });
    expect(textOf(await visitor.submit(wrong, { password: PASSWORD }))).toContain(
      `Logged in as ${other.email}`,
    );
  } finally {
    await small.stop();
  }
});
