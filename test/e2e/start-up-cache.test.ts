import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { copy, root, tempFolder } from '../support/folders';
import { launch, type Launch } from '../support/process';
import { startStandInRelay, tokenReply } from '../support/remote/stand-in-relay';

// Tells, for each bundle that the launcher compiles, whether V8 took it from the cache.
const WITNESS = `
  const vm = require('node:vm');
  vm.Script = class extends vm.Script {
    constructor(code, options) {
      super(code, options);
      if (!options.filename.endsWith('.js')) return;
      console.error(this.cachedDataRejected === false ? 'from the cache' : 'compiled anew', options.filename);
    }
  };`;

async function expectCachedSecondStart(options: Launch, ready: RegExp) {
  const folder = tempFolder();
  copy(join(root, 'dist'), join(folder, 'dist'), (path) => !/(cache|\.map)$/.test(path));
  for (const name of ['package.json', 'skills']) copy(join(root, name), join(folder, name));
  writeFileSync(join(folder, 'witness.js'), WITNESS);
  const env = { ...options.env, NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'witness.js'))}` };
  const start = async () => {
    const server = await launch({ ...options, folder, env });
    server.child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    await server.prints(ready);
    return server;
  };

  const first = await start();
  const bundles = first.output.stderr.match(/compiled anew/g)!.length;
  const cache = join(folder, 'dist', 'cache', `${process.version}-${process.arch}`);
  const saved = () => (existsSync(cache) ? readdirSync(cache).length : 0);
  for (let waits = 0; saved() < bundles && waits < 200; waits++) await sleep(100);
  await first.stop();

  const { stderr } = await (await start()).stop();
  expect(stderr).toContain('from the cache');
  expect(stderr).not.toContain('compiled anew');
}

describe('a second start comes from the code cache', () => {
  it('with --collection', () =>
    expectCachedSecondStart(
      { args: ['--stdio', '--collection', join(tempFolder(), 'collection.anki2')] },
      /"id":1/,
    ));

  it('over HTTP', () => expectCachedSecondStart({ env: { PORT: '0' } }, /is listening/));

  it('through the tunnel', async () => {
    const [relay, home] = [await startStandInRelay(), tempFolder()];
    const credentials = { ...tokenReply('one'), expires_at: '2999-01-01T00:00:00Z' };
    writeFileSync(join(home, 'credentials.json'), JSON.stringify(credentials));
    const options = { args: ['--tunnel', relay.url], env: { ANKIMCP_HOME: home } };
    await expectCachedSecondStart(options, /this address/).finally(() => relay.stop());
  });
});
