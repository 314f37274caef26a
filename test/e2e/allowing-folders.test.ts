import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { pdfWith, textAt } from '../support/documents';
import { commandFor, launchHttp, run } from '../support/process';
import { newUser, writeWithFolders } from '../support/user';

const REFUSAL = 'is not in a folder that the user has allowed';
const MODERN = '2026-07-28';
type Action = 'accept' | 'decline' | 'cancel';

let user: ReturnType<typeof newUser>;
let env: Record<string, string>;
let downloads: string;
let lecture: string;
const cleanups: (() => Promise<unknown>)[] = [];

const pdfAt = (...path: string[]) =>
  writeWithFolders(join(user.home, ...path), readFileSync(pdfWith([textAt(20, 200, 'Mitosis')])));
const ankimcp = (args: string[], input?: string) => run({ args, env, input });

beforeEach(() => {
  user = newUser();
  env = { ...user.env, ANKIMCP_HOME: join(user.home, '.ankimcp'), ANKIMCP_READ_DIRS: '' };
  downloads = join(user.home, 'Downloads');
  lecture = pdfAt('Downloads', 'lecture.pdf');
});
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

const stdio = async (cwd = user.home) =>
  new StdioClientTransport({ ...(await commandFor({ entry: 'main-stdio', env })), cwd });

async function http(more = {}) {
  const server = await launchHttp({ env: { ...env, ...more } });
  cleanups.push(server.stop);
  return new StreamableHTTPClientTransport(new URL(`${server.origin}/mcp`));
}

/** A host whose user gives these answers to its dialogs. With none, it has no dialog. */
async function host(transport: Transport, era: string, answers?: Action[]) {
  const client = new Client(
    { name: 'host', version: '1' },
    {
      capabilities: answers ? { elicitation: {} } : {},
      ...(era === MODERN && { versionNegotiation: { mode: 'auto' } }),
    },
  );
  const asked: string[] = [];
  if (answers) {
    client.setRequestHandler('elicitation/create', async ({ params }) => {
      asked.push(params.message);
      return { action: answers.shift()! };
    });
  }
  await client.connect(transport);
  cleanups.push(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(era);
  const call = async (name: string, args: object) =>
    ((await client.callTool({ name, arguments: { ...args } })) as any).content[0].text as string;
  return { asked, call, read: (path: string) => call('read_document', { path }) };
}

describe("the host's dialog", () => {
  it.each([
    ['stdio', '2025-11-25', stdio],
    ['stdio', MODERN, stdio],
    ['HTTP', MODERN, http],
  ])('over %s, in %s, allows a folder with one answer, and only with a yes', async (_, era, connect) => {
    const { asked, call, read } = await host(await connect(), era, ['decline', 'cancel', 'accept', 'accept']);
    expect(await read(lecture)).toContain('declined');
    expect(await read(lecture)).toContain(REFUSAL);
    expect(await read(lecture)).toContain('Mitosis');
    expect(await read(pdfAt('Downloads', 'week 2', 'next.pdf'))).toContain('Mitosis');
    expect(asked).toEqual(Array(3).fill(expect.stringContaining(`lists in ${downloads} from now on`)));

    const path = writeWithFolders(join(user.home, 'Lists', 'words.csv'), 'uno,one\ndos,two');
    expect(JSON.parse(await call('import_notes', { path, source: 'store' }))).toMatchObject({ created: 2 });
    expect((await ankimcp(['allow'])).stdout).toContain(`  ${downloads}\n  ${join(user.home, 'Lists')}\n`);
  });

  it('offers only the file where its folder is the home folder', async () => {
    const { asked, read } = await host(await stdio(), MODERN, ['accept', 'decline']);
    const path = pdfAt('loose.pdf');
    expect(await read(path)).toContain('Mitosis');
    expect(asked).toEqual([expect.stringContaining(`the file ${path}`)]);
    expect(await read(lecture)).toContain('declined');
  });

  it.each([
    ['an older client over HTTP', '2025-11-25', {}, REFUSAL],
    ['a remote caller', MODERN, { ALLOWED_HOSTS: 'cards.example' }, 'remote callers'],
  ])('is not shown to %s', async (_, era, more, refusal) => {
    const { asked, read } = await host(await http(more), era, ['accept']);
    expect(await read(lecture)).toContain(refusal);
    expect(asked).toEqual([]);
  });
});

it('ankimcp allow opens a folder to a running server, lists it and takes it back', async () => {
  const { read } = await host(await stdio(), MODERN);
  expect(await read(lecture)).toContain(`ankimcp allow "${downloads}"`);
  expect(await ankimcp(['allow', join(user.home, 'Dowloads')])).toMatchObject({ code: 1 });
  expect(await ankimcp(['allow', '~/Downloads'])).toMatchObject({ code: 0 });
  expect(await read(lecture)).toContain('Mitosis');

  const inside = await ankimcp(['allow', '--remove', lecture]);
  expect(inside).toMatchObject({ code: 1, stderr: expect.stringContaining('can still be read') });
  expect(await ankimcp(['allow', '--remove', downloads])).toMatchObject({ code: 0 });
  expect(await read(lecture)).toContain(REFUSAL);
  expect((await ankimcp(['allow'])).stdout).toContain('no folder');
});

it('the folder that a stdio host starts the server in is open, but not one above the home folder', async () => {
  expect(await (await host(await stdio(downloads), MODERN)).read('lecture.pdf')).toContain('Mitosis');
  expect(await (await host(await stdio(join(user.home, '..')), MODERN)).read(lecture)).toContain(REFUSAL);
});

it.each([
  [[], 'y\ny\n', true],
  [[], 'y\n', false],
  [['--yes'], '', false],
])('setup %j with the answers %j allows Downloads: %s', async (flags, answers, isAllowed) => {
  expect(await ankimcp(['setup', 'cursor', '--toolsets', 'store', ...flags], answers)).toMatchObject({
    code: 0,
  });
  expect((await ankimcp(['allow'])).stdout.includes(downloads)).toBe(isAllowed);
});

it('the import command reads what it is given', async () => {
  env.MEDIA_IMPORT_DIR = downloads;
  const path = writeWithFolders(join(user.home, 'words.csv'), 'uno,one');
  expect((await ankimcp(['import', path, '--source', 'store'])).stdout).toContain('Added 1');
});
