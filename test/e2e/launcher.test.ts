import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root, tempFolder } from '../support/folders';
import { newUser, writeWithFolders } from '../support/user';

const node = (...args: string[]) =>
  spawnSync(process.execPath, args, { encoding: 'utf8', env: newUser().env });
const cli = join(root, 'dist', 'cli.js');
const preloading = (code: string) => ['--require', writeWithFolders(join(tempFolder(), 'first.js'), code)];

it('gives an old Node one line', () => {
  const old = preloading("Object.defineProperty(process.versions, 'node', { value: '18.20.5' })");
  expect(node(...old, cli, '--version')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^ankimcp needs Node 20\.19 or later, .* is Node 18\.20\.5\..*\n$/),
  });
});

it('reads its arguments inside an Electron host', () => {
  const electron = preloading("process.versions.electron = '37.0.0'");
  expect(node(...electron, cli, 'setup', 'cursor', '--help').stdout).toContain('Usage: ankimcp setup');
});

it('points stack traces at the source when asked to', () => {
  const failing = preloading("process.stdout.write = () => { throw new Error('planted'); }");
  const { stderr } = node('--enable-source-maps', ...failing, cli, 'setup', 'cursor', '--print');
  expect(stderr).toMatch(/at .*src.commands.terminal\.ts:2:/);
});

describe('the code cache', () => {
  /** The real launcher, with a small program in place of its bundle. Its timer outlasts the launcher's. */
  function install() {
    const folder = tempFolder();
    copyFileSync(cli, join(folder, 'cli.js'));
    const [bundle] = /app\/cli-\w+\.js/.exec(readFileSync(cli, 'utf8'))!;
    const write = (word: string) =>
      writeWithFolders(join(folder, bundle), `console.log('${word}'); setTimeout(() => {}, 2100);`);
    write('old');
    const cache = join(folder, 'cache', `${process.version}-${process.arch}`, `${basename(bundle)}.bin`);
    const start = () => {
      const { status, stdout, stderr } = node(join(folder, 'cli.js'));
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      return stdout.trim();
    };
    return { folder, cache, write, start };
  }

  it('is saved once, and replaced when it is damaged or the code has changed', () => {
    const { cache, write, start } = install();
    start();
    const saved = statSync(cache).mtimeMs;
    expect(start()).toBe('old');
    expect(statSync(cache).mtimeMs).toBe(saved);

    const damaged = readFileSync(cache).fill(0xff, 64);
    writeFileSync(cache, damaged);
    expect(start()).toBe('old');
    expect(readFileSync(cache)).not.toEqual(damaged);

    // V8 itself compares only the length of the source.
    write('new');
    expect(start()).toBe('new');
  });

  it('is done without when it cannot be saved', () => {
    const { folder, start } = install();
    writeFileSync(join(folder, 'cache'), 'a file in its way');
    expect(start()).toBe('old');
  });
});
