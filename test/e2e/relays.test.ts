import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../support/anki';
import { launchBrowser } from '../support/browser';
import { root, tempFolder } from '../support/folders';
import { describeIf } from '../support/describe-if';
import { freshDatabase } from '../support/postgres';
import { launch } from '../support/process';
import { connectAssistant, logInOn } from '../support/remote/assistant';
import { PASSWORD } from '../support/remote/flows';
import { nginx, startNginx } from '../support/remote/nginx';
import { addUser, launchRelay } from '../support/remote/processes';
import { redisServer, startRedis } from '../support/remote/redis';
import { rpc } from '../support/remote/relay';

const EMAIL = 'ana@example.org';
const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

function stopLater<T extends { stop(): unknown }>(running: T) {
  cleanups.push(() => running.stop());
  return running;
}

const available = Boolean(process.env.TEST_DATABASE_URL && redisServer && nginx);
describeIf(available, 'it needs TEST_DATABASE_URL, nginx, and redis-server or valkey-server')(
  'two relays behind nginx',
  () => {
    test('a person connects two assistants, limits one, cuts the other off and changes the password', async () => {
      const database = await freshDatabase();
      cleanups.push(database.drop);
      const env = {
        RELAY_DATABASE_URL: database.url,
        RELAY_REDIS_URL: stopLater(await startRedis()).url,
        LOG_LEVEL: 'info',
      };
      const [port, ...ports] = [await freePort(), await freePort(), await freePort()];
      await addUser(tempFolder(), EMAIL, env);
      const start = async (own: number) => stopLater(await launchRelay(tempFolder(), own, env, port));
      const relays = await Promise.all(ports.map(start));
      const proxy = stopLater(await startNginx(port, ports));

      const browser = await launchBrowser();
      cleanups.push(() => browser.close());
      const page = await browser.newPage();
      const blocked: string[] = [];
      page.on(
        'console',
        (message) => message.text().includes('Content Security') && blocked.push(message.text()),
      );
      const press = (name: string) => page.getByRole('button', { name }).dblclick();

      const url = `ws://127.0.0.1:${port}`;
      const tunnel = stopLater(
        await launch({
          args: ['--login', url, '--tunnel', url],
          env: { TOOLSETS: 'store', BROWSER: 'none' },
        }),
      );
      await page.goto((await tunnel.prints(/open (http\S+)/))[1]!);
      await press('Yes, continue');
      await logInOn(page, EMAIL);
      await page.getByRole('heading', { name: 'Your computer is logged in' }).waitFor();
      const endpoint = (await tunnel.prints(/this address: (\S+)/))[1]!;

      const connect = async (name: string, access: RegExp) => {
        const assistant = await connectAssistant(endpoint, name, async (link) => {
          await page.goto(link);
          await page.getByText(`Logged in as ${EMAIL}`).waitFor();
          await page.getByLabel(access).check();
          await press('Allow');
        });
        cleanups.push(() => assistant.client.close());
        return assistant;
      };
      const author = await connect('<b>Author</b>', /Study and edit/);
      const tutor = await connect('Tutor', /Study only/);
      // nginx takes turns, so each relay gets one of two calls in a row.
      const twice = async <T>(call: () => Promise<T>) => [await call(), await call()];
      const statuses = ({ saved }: typeof tutor) =>
        twice(async () => (await rpc(endpoint, saved.tokens.access_token, { id: 1, method: 'ping' })).status);

      const { card_id } = await author.call('add_card', { front: '猫', back: 'cat' });
      for (const refusal of await twice(() => tutor.fail('delete_card', { card_id })))
        expect(refusal).toContain('studying only');
      await tutor.call('grade_card', { card_id, rating: 'good' });
      expect((await author.call('list_cards')).cards).toMatchObject([{ front: '猫', reps: 1 }]);
      for (const own of ports) expect(proxy.log()).toContain(`:${own} POST ${new URL(endpoint).pathname}`);

      // The relay with the tunnel is killed. The next call waits for the computer, and runs once.
      const holder = relays.findIndex(({ output }) => output.stderr.includes('Tunnel opened'));
      await relays[holder]!.stop('SIGKILL');
      await tutor.call('grade_card', { card_id, rating: 'good' });
      expect((await author.call('list_cards')).cards).toMatchObject([{ reps: 2 }]);
      await start(ports[holder]!);

      await page.goto(endpoint);
      await page.getByText('Your computer is online.').waitFor();
      expect(await page.getByRole('listitem').count()).toBe(3);
      await page.getByRole('listitem').filter({ hasText: '<b>Author</b>' }).getByRole('button').dblclick();
      await page.getByText('That connection has ended.').waitFor();
      expect([await statuses(author), await statuses(tutor)]).toEqual([
        [401, 401],
        [200, 200],
      ]);
      await expect(author.raw('list_cards')).rejects.toMatchObject({ code: 'invalid_grant' });

      await page.getByLabel('Current password').fill(PASSWORD);
      for (const label of ['New password', 'The same again'])
        await page.getByLabel(label).fill('a new password');
      await press('Change password');
      await page.getByText('Your password is changed.').waitFor();
      expect(await statuses(tutor)).toEqual([401, 401]);
      expect(await tunnel.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('--login') });

      await press('Log out');
      await logInOn(page, EMAIL);
      await page.getByText('password is wrong').waitFor();
      await logInOn(page, EMAIL, 'a new password');
      await page.getByText('Your computer is offline.').waitFor();
      expect(blocked).toEqual([]);
    }, 300_000);
  },
);

test("the Redis client is in one file of the build, which nothing but a relay's RELAY_REDIS_URL loads", () => {
  const folder = join(root, 'dist', 'app');
  const bundles = readdirSync(folder).filter((name) => name.endsWith('.js'));
  const having = (text: string) =>
    bundles.filter((name) => readFileSync(join(folder, name), 'utf8').replaceAll('\\\n', '').includes(text));
  const withRedis = having('enableOfflineQueue');
  expect(withRedis).toEqual([expect.stringMatching(/^cluster-/)]);
  expect(having(`./${withRedis[0]}`)).toEqual(having('RELAY_REDIS_URL needs'));
});
