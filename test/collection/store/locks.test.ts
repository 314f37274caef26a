import fs, { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../support/folders';
import { startTestServer } from '../../support/server';

const servers: { stop(): Promise<void> }[] = [];
async function serve(env: object) {
  const server = await startTestServer({ TOOLSETS: 'store,history', ...env });
  servers.push(server);
  return server;
}
afterEach(async () => {
  jest.restoreAllMocks();
  for (const server of servers.splice(0)) await server.stop();
});

it('refuses all but studying where no lock can be taken, and names the folder', async () => {
  const env = { ANKIMCP_HOME: tempFolder(), SRS_DB: join(tempFolder(), 'srs.db') };
  const { card_id } = await (await serve({ SRS_DB: env.SRS_DB })).call('add_card', { front: 'q', back: 'a' });
  writeFileSync(join(env.ANKIMCP_HOME, 'locks'), 'in the way');
  const server = await serve(env);

  const writes = { add_cards: { cards: [{ front: 'b', back: 'c' }] }, delete_card: { card_id } };
  for (const [tool, args] of Object.entries(writes))
    expect(await server.fail(tool, args)).toContain(join(env.ANKIMCP_HOME, 'locks'));
  expect(await server.call('grade_card', { card_id, rating: 'good' })).toMatchObject({ reps: 1 });
  expect((await server.call('list_cards')).cards).toMatchObject([{ card_id }]);
});

it('keeps no server waiting for a lock whose file could not be deleted', async () => {
  const ANKIMCP_HOME = tempFolder();
  const [first, second] = [await serve({ ANKIMCP_HOME }), await serve({ ANKIMCP_HOME })];
  jest.spyOn(fs, 'rmSync').mockImplementation(() => {
    throw Object.assign(new Error('resource busy or locked'), { code: 'EBUSY' });
  });
  for (const [n, server] of [first, first, second].entries())
    await server.call('add_card', { front: `q${n}`, back: 'a' });
  expect(readdirSync(join(ANKIMCP_HOME, 'locks'))).toHaveLength(3);
}, 60_000);
