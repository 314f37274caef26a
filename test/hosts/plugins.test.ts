import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { files } from '../../package.json';
import { root, tempFolder } from '../support/folders';
import { claudeCode, codex, converse, gemini, type Host } from './support/hosts';
import type { Seen } from './support/model';
import { newPerson, type Person } from './support/person';
import { SKILL } from './support/session';

/** The package, as npm would install it. */
function packageFolder() {
  const folder = join(tempFolder(), 'ankimcp');
  for (const name of ['package.json', 'python', ...files.filter((each) => !/[!/]/.test(each))])
    cpSync(join(root, name), join(folder, name), {
      recursive: true,
      filter: (path) => !/\.map$|cache_*$/.test(basename(path)),
    });
  return folder;
}

interface Plugin {
  host: Host;
  /** The commands that docs/clients.md gives. */
  commands(folder: string): string[][];
  prepare?(person: Person): void;
}

const PLUGINS: Record<string, Plugin> = {
  claudeCode: {
    host: {
      ...claudeCode,
      call: (tool, args = {}) => ({ name: `mcp__plugin_ankimcp_ankimcp__${tool}`, args }),
    },
    commands: (folder) => [
      ['plugin', 'marketplace', 'add', folder],
      ['plugin', 'install', 'ankimcp@ankimcp'],
    ],
  },
  codex: {
    host: {
      ...codex,
      turn: async (...given) => [...(await codex.turn(...given)), '--dangerously-bypass-hook-trust'],
    },
    commands: (folder) => [
      ['plugin', 'marketplace', 'add', folder],
      ['plugin', 'add', 'ankimcp@ankimcp'],
      ['plugin', 'add', 'ankimcp-due@ankimcp'],
    ],
    prepare({ home, env }) {
      // Its hook runs the installed command.
      writeFileSync(join(home, 'ankimcp'), `#!/bin/sh\nexec node "${join(root, 'dist', 'cli.js')}" "$@"`, {
        mode: 0o755,
      });
      env.PATH += `:${home}`;
      const file = join(home, '.codex', 'config.toml');
      writeFileSync(file, readFileSync(file, 'utf8').replace('plugins = false', 'plugins = true'));
    },
  },
  gemini: { host: gemini, commands: (folder) => [['extensions', 'install', folder, '--consent']] },
};

describe.each(Object.entries(PLUGINS))('as a plugin of %s', (_, { host, commands, prepare }) => {
  let person: Person;
  beforeAll(async () => {
    person = newPerson();
    host.prepare(person);
    prepare?.(person);
    for (const command of commands(packageFolder())) await person.run(host.program(), ...command);
    await person.ankimcp('import', person.write('cards.csv', 'uno,one\ndos,two\ntres,three\n'));
  });

  it('brings the skills and the server, and says nothing of what is due', async () => {
    let decks: Seen | undefined;
    const [first] = await converse(host, person, 'quiz me', function* () {
      yield host.call('guide');
      decks = yield host.call('listDecks');
    });
    expect(JSON.stringify(first)).toContain(SKILL);
    expect(JSON.stringify(first)).not.toContain('3 cards due');
    expect(decks?.text).toMatch(/"name":"cards"/);
  });

  it('says what is due once its hook is turned on', async () => {
    person.env.ANKIMCP_DUE_HOOK = 'true';
    const [first] = await converse(host, person, 'hello');
    expect(JSON.stringify(first)).toContain('3 cards due');
  });
});
