import { addressKey } from '../../src/relay/auth/rate-limits';
import { PublicUrl } from '../../src/relay/public-url';
import { authorization, PASSWORD, register } from '../support/remote/flows';
import { startTestRelay } from '../support/remote/relay';

describe('limits', () => {
  const twice = { points: 2, duration: 600 };

  test.each(['wrongPasswordsPerAccount', 'wrongPasswordsPerAddress'])(
    '%s counts only wrong ones',
    async (limit) => {
      const strict = await startTestRelay({ limits: { [limit]: twice } });
      const { email } = await strict.addUser();
      const statuses = [];
      for (const password of [PASSWORD, PASSWORD, 'wrong', 'wrong', PASSWORD]) {
        statuses.push(
          (await (await authorization(strict.origin)).logIn(email.toUpperCase(), password)).status,
        );
      }
      await strict.stop();
      expect(statuses).toEqual([200, 200, 403, 403, 429]);
    },
  );

  test.each([
    ['tokenRequestsPerAddress', ['/auth/token', '/tunnel/auth/token', '/AUTH/token/']],
    ['signInStepsPerAddress', ['/auth/device', '/device', '/auth/device']],
  ])('%s holds, and says when to come back', async (limit, paths) => {
    const strict = await startTestRelay({ limits: { [limit]: twice } });
    const replies = [];
    for (const path of paths) replies.push(await fetch(strict.origin + path, { method: 'POST' }));
    await strict.stop();
    expect(replies.map(({ status }) => status === 429)).toEqual([false, false, true]);
    expect(Number(replies[2]!.headers.get('retry-after'))).toBeGreaterThan(0);
  });

  test.each([
    ['behind a proxy, by the address that it adds', 'https://relay.test', [201, 201, 429, 201]],
    ['without one, whatever the headers claim', undefined, [201, 201, 429, 429]],
  ])('registrations are counted %s', async (_name, publicUrl, expected) => {
    const strict = await startTestRelay({ publicUrl, limits: { registrationsPerAddress: twice } });
    const statuses = [];
    for (const chain of ['a, 192.0.2.1', 'b, 192.0.2.1', 'c, 192.0.2.1', '192.0.2.2']) {
      statuses.push((await register(strict.origin, {}, { 'x-forwarded-for': chain })).status);
    }
    await strict.stop();
    expect(statuses).toEqual(expected);
  });

  test('one IPv6 network counts as one address', () => {
    expect(addressKey('2001:db8::1')).toBe(addressKey('2001:db8::2'));
    expect(addressKey('::ffff:192.0.2.1')).not.toBe(addressKey('::ffff:192.0.2.2'));
  });
});

test.each([undefined, 'relay.test', 'http://relay.test', 'https://relay.test/path', 'wss://relay.test'])(
  'the public URL %s is refused',
  (url) => expect(() => new PublicUrl(url)).toThrow('https://relay.example.org'),
);
