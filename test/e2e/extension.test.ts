import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import jpeg from 'jpeg-js';
import { readPage } from '../../src/toolkit/pages';
import { startAnki, type TestAnki, venvPython } from '../support/anki';
import { pdfWith, textAt } from '../support/documents';
import { serveOnLoopback } from '../support/files';
import { root, tempFolder } from '../support/folders';
import { connectTo, type ServerEntry, writeAndStudy } from '../support/installed';
import { bluePng, colourAt } from '../support/pictures';
import { describePostgres, freshDatabase } from '../support/postgres';
import { fieldsIn, fileWith, zipWith } from '../support/transfer';
import { newUser, writeWithFolders } from '../support/user';

// The .mcpb, unpacked far from node_modules and started as its manifest says.

const archive = join(tempFolder(), 'ankimcp.mcpb');
const folder = join(tempFolder(), 'Claude Extensions', 'ankimcp é');
const read = (...path: string[]) => readFileSync(join(folder, ...path), 'utf8');
const node = (...args: string[]) => execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' });

/** Evaluates an expression with the format's own library, which jest cannot load. */
function withMcpb(expression: string, input: object) {
  const script = `import * as mcpb from '@anthropic-ai/mcpb';
    const input = JSON.parse(process.argv[1]);
    console.log(JSON.stringify(await ${expression}));`;
  return JSON.parse(node('--input-type=module', '--eval', script, JSON.stringify(input)));
}

function start(userConfig: object, env = {}) {
  const manifest = JSON.parse(read('manifest.json'));
  const host = {
    manifest: { ...manifest, tools: [] },
    extensionPath: folder,
    systemDirs: {},
    pathSeparator: '/',
  };
  const entry: ServerEntry = withMcpb('mcpb.getMcpConfigForManifest(input)', {
    ...host,
    userConfig: { anki_connect_url: anki.env.ANKI_CONNECT_URL, anki_connect_timeout: 60_000, ...userConfig },
  });
  return connectTo({ ...entry, command: process.execPath, env: { ...entry.env, ...env } });
}

let anki: TestAnki;
let server: Awaited<ReturnType<typeof start>>;

async function using(starting: ReturnType<typeof start>, work: (other: typeof server) => Promise<unknown>) {
  const other = await starting;
  await work(other).finally(other.stop);
}

beforeAll(async () => {
  node('scripts/mcpb.mjs', archive);
  withMcpb('mcpb.unpackExtension(input)', { mcpbPath: archive, outputDir: folder, silent: true });
  anki = await startAnki();
  server = await start({}, { MEDIA_ALLOWED_HOSTS: '127.0.0.1' });
});
afterAll(async () => {
  await server?.stop();
  await anki?.stop();
});

it('is under 8 MB, with no native module and nothing of the checkout', () => {
  expect(statSync(archive).size).toBeLessThan(8_000_000);
  expect(readdirSync(folder).sort()).toEqual([
    'LICENSE',
    'dist',
    'icon.png',
    'manifest.json',
    'package.json',
    'python',
    'skills',
  ]);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => /\.(node|pyc|map)$|node_modules/.test(file))).toEqual([]);
});

it('carries the notices of the libraries in the server and in the view', () => {
  const names = read('dist', 'THIRD-PARTY-NOTICES.txt').match(/(?<=-{80}\n\n)\S+/g);
  expect(names).toEqual(expect.arrayContaining(['@nestjs/core', 'sql.js', 'preact', 'katex', 'dompurify']));
});

it('lists the tools that its manifest names', () => {
  const names = (tools: { name: string }[]) => tools.map(({ name }) => name).sort();
  expect(names(server.tools)).toEqual(names(JSON.parse(read('manifest.json')).tools));
});

it('writes and studies a card, with the key left empty', () => writeAndStudy(server, anki));

it("follows the host's settings", async () => {
  const locked = await startAnki({ apiKey: 'sesame' });
  const settings = { anki_connect_url: locked.env.ANKI_CONNECT_URL, anki_connect_api_key: 'sesame' };
  await using(start({ ...settings, read_only: true, toolsets: 'decks' }), async (narrow) => {
    expect(narrow.tools.map(({ name }) => name)).not.toContain('addNote');
    expect(await narrow.call('listDecks')).toMatchObject({ total: 1 });
    expect(await narrow.fail('createDeck', { deckName: 'No' })).toContain('read-only');
  }).finally(() => locked.stop());
});

it('reads Downloads and other folders only once its settings say so', async () => {
  const user = newUser();
  const paths = ['Downloads', 'Biology 1', 'Química'].map((name) =>
    writeWithFolders(join(user.home, name, 'words.csv'), 'uno,one'),
  );
  for (const [settings, refused] of [
    [{ read_dirs: [] }, [true, true, true]],
    [{ ankimcp_read_downloads: true }, [false, true, true]],
    [{ read_dirs: paths.slice(1).map((path) => dirname(path)) }, [true, false, false]],
  ] as const) {
    await using(
      start(settings, { HOME: user.home, USERPROFILE: user.home, ANKIMCP_READ_DIRS: '' }),
      async ({ raw }) => {
        const results = paths.map((path) => raw('import_notes', { path, dry_run: true }));
        expect((await Promise.all(results)).map(({ content }) => content[0].text)).toEqual(
          refused.map((is) => expect.stringContaining(is ? 'is not in a folder' : '"created":1')),
        );
      },
    );
  }
});

describe('the parts that load on first use', () => {
  const pictures = {
    png: bluePng(4, 2).toString('base64'),
    webp: 'UklGRh4AAABXRUJQVlA4TBIAAAAvA0AAAA8Q87//8x8OJiCi/xE=',
    gif: 'R0lGODlhBAACAPAAAP8AAAAA/yH5BAAAAAAALAAAAAAEAAIAAAIDRI5RADs=',
    svg: btoa(
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><path d="M0 0h4v2H0" fill="#00f"/></svg>',
    ),
    jpg: jpeg
      .encode({ width: 8, height: 8, data: Buffer.alloc(256, '0000ffff', 'hex') })
      .data.toString('base64'),
  };

  it.each(Object.entries(pictures))('draw on a %s picture', async (extension, data) => {
    const { filename } = await server.call('storeMediaFile', { filename: `picture.${extension}`, data });
    const masks = [{ left: 0, top: 0, width: 0.1, height: 0.1 }];
    const { content } = await server.raw('add_occlusion', { deck_name: 'Default', image: filename, masks });
    const preview = content.find((block: any) => block.type === 'image');
    expect(colourAt(preview, 0.9, 0.9)).toMatch(/^0.0.f.$/);
  });

  it('read a PDF, and store its page', async () => {
    const path = pdfWith([textAt(20, 200, 'Aorta')]);
    expect((await server.call('read_document', { path })).pages).toEqual([{ page: 1, text: 'Aorta' }]);
    const { labels } = await server.call('storeMediaFile', { filename: 'page.png', path, page: 1 });
    expect(labels).toMatchObject([{ text: 'Aorta' }]);
    expect(await anki.call('retrieveMediaFile', { filename: 'page.png' })).toMatch(/^iVBOR/);
  });

  it('download a picture', async () => {
    const site = await serveOnLoopback((_, response) => response.end(Buffer.from(pictures.png, 'base64')));
    await server.call('storeMediaFile', { filename: 'web.png', url: `${site.url}/a.png` }).finally(site.stop);
    expect(await anki.call('retrieveMediaFile', { filename: 'web.png' })).toBe(pictures.png);
  });

  it('import a legacy encoding, Markdown and a spreadsheet', async () => {
    const cells = '<c r="A1" t="inlineStr"><is><t>half</t></is></c><c r="B1" s="1"><v>0.5</v></c>';
    const paths = [
      fileWith('a.csv', Buffer.from('Où est la bibliothèque ?;Près de la fenêtre, à côté du café', 'latin1')),
      fileWith('b.md', 'Q: one\nA: `1`'),
      await zipWith('c.xlsx', {
        'xl/workbook.xml': '<workbook><sheets><sheet name="A" r:id="a"/></sheets></workbook>',
        'xl/_rels/workbook.xml.rels': '<Relationships><Relationship Id="a" Target="a.xml"/></Relationships>',
        'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/></cellXfs></styleSheet>',
        'xl/a.xml': `<worksheet><sheetData><row r="1">${cells}</row></sheetData></worksheet>`,
      }),
    ];
    for (const [at, path] of paths.entries())
      await server.call('import_notes', { path, deck_name: 'Files', encoding: at === 0 ? 'cp1252' : '' });
    expect(await fieldsIn(anki, 'deck:Files')).toEqual([
      ['Où est la bibliothèque ?', 'Près de la fenêtre, à côté du café'],
      ['one', '<code>1</code>'],
      ['half', '50%'],
    ]);
  });

  it.each(['apkg', 'csv', 'markdown'])('export to %s and import it again', async (format) => {
    await server.call('import_notes', { text: `${format},kept`, deck_name: format });
    const { path } = await server.call('export_notes', { query: `deck:${format}`, format });
    await anki.call('deleteNotes', { notes: await anki.call('findNotes', { query: `deck:${format}` }) });
    await server.call('import_notes', { path, deck_name: format });
    expect(await fieldsIn(anki, `Front:${format}`)).toEqual([[format, 'kept']]);
  });

  it("read a package in Anki's newest layout", async () => {
    const path = join(tempFolder(), 'new.apkg');
    await server.call('import_notes', { text: 'newest,layout', deck_name: 'Newest' });
    await anki.python(`
from anki.collection import ExportAnkiPackageOptions, NoteIdsLimit
notes = col.find_notes("deck:Newest")
col.export_anki_package(out_path=${JSON.stringify(path)}, options=ExportAnkiPackageOptions(), limit=NoteIdsLimit(notes))
col.remove_notes(notes)`);
    await server.call('import_notes', { path });
    expect(await fieldsIn(anki, 'deck:Newest')).toEqual([['newest', 'layout']]);
  });

  it('serve the study view', async () => {
    const { contents } = await server.client.readResource({ uri: 'ui://ankimcp/study' });
    expect(contents).toMatchObject([{ text: await readPage('study') }]);
  });

  it("run Anki's engine through the bridge", () =>
    using(start({}, { ANKI_COLLECTION: 'true', ANKI_PYTHON: venvPython }), async (engine) => {
      await engine.call('createDeck', { deckName: 'Own' });
      expect((await engine.call('server_status')).anki).toMatchObject({ link: 'collection', decks: 2 });
    }));

  async function studyInStore(store: typeof server) {
    const { card_id } = await store.call('add_card', { front: 'stored', back: 'card' });
    await store.call('grade_card', { card_id, rating: 'good' });
    expect((await store.call('list_cards', { q: 'stored' })).cards).toMatchObject([{ card_id, reps: 1 }]);
    await store.call('stats');
  }

  if (process.getBuiltinModule('node:sqlite')) {
    it("keep the store in Node's own SQLite, and move its cards to Anki", async () => {
      await studyInStore(server);
      await server.call('transfer_cards', { to: 'anki', deck_name: 'Moved' });
      expect(await fieldsIn(anki, 'deck:Moved')).toEqual([['stored', 'card']]);
    });
  } else {
    it('say which Node the store needs', async () => {
      expect(await server.fail('add_card', { front: 'a', back: 'b' })).toContain('Use Node 22.13 or later');
    });
  }

  describePostgres('with Postgres', () => {
    it('keep the store there', async () => {
      const { url, drop } = await freshDatabase();
      await using(start({}, { SRS_DATABASE_URL: url }), studyInStore).finally(drop);
    });
  });
});
