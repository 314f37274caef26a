import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hashedName, newFileName } from '../../../src/content/media-names';
import { target } from '../../support/anki';
import { noisePng } from '../../support/files';
import { collectionState } from '../../support/history';
import { writeThenUndo } from '../../support/managing';
import { type MediaFolder, mediaFolderOf } from '../../support/media-folder';
import { useAnki } from '../../support/server';
import { fieldsIn, fileWith } from '../../support/transfer';

const t = useAnki();
let folder: MediaFolder;
beforeAll(async () => (folder = await mediaFolderOf(t.anki)));

const storing = (filename: string, bytes: Buffer, more = {}) => ({
  ...{ filename, data: bytes.toString('base64') },
  ...more,
});

describe.each([
  ['_Logo.png', '_Logo.png'],
  ['_Crest.png', '_crest.png'],
  ['lung.png', 'Lung.PNG'],
  ['café.png'.normalize('NFD'), 'café.png'],
  ['ÜBER.png'.normalize('NFD'), 'über.png'],
  ['がく.png'.normalize('NFD'), 'がく.png'],
  ['pic[1].png', 'pic[1].png'],
  ['no\u00a0break.png', 'no\u00a0break.png'],
])('the file %j, asked for as %j', (onDisk, asked) => {
  const old = noisePng();
  beforeAll(() => folder.put(onDisk, old));

  it('is read', async () => {
    expect((await t.call('retrieveMediaFile', { filename: asked })).data).toBe(old.toString('base64'));
  });

  it('is replaced under its own name, and comes back', async () => {
    const [names, next] = [folder.names(), noisePng()];
    await writeThenUndo(t, 'storeMediaFile', storing(asked, next, { deleteExisting: true }), (result) => {
      expect([result.warning, folder.names(), folder.shown(onDisk)]).toEqual([undefined, names, next]);
    });
  });

  it('is deleted, and comes back under its own name', () =>
    writeThenUndo(t, 'deleteMediaFile', { filename: asked }, ({ deleted }) => {
      expect([deleted, folder.shown(onDisk)]).toEqual([true, undefined]);
    }));

  it('outlasts the undo of storing the same bytes, or others', async () => {
    const before = await collectionState(t.anki);
    for (const bytes of [old, noisePng()]) {
      const rehearsal = await t.call('storeMediaFile', storing(asked, bytes, { dry_run: true }));
      const { filename, changeId } = await t.call('storeMediaFile', storing(asked, bytes));
      expect([rehearsal.filename, folder.shown(filename), folder.shown(onDisk)]).toEqual([
        filename,
        bytes,
        old,
      ]);
      if (changeId) await t.call('undo_change', { change_id: changeId });
      expect(await collectionState(t.anki)).toEqual(before);
    }
  });
});

it('never makes two names that a Mac or Windows would take for one', async () => {
  folder.put('Maße.png', noisePng());
  for (const name of ['maße.png', 'masse.png'])
    expect((await t.call('storeMediaFile', storing(name, noisePng()))).filename).toMatch(
      /-[0-9a-f]{40}\.png$/,
    );
});

it.each(['What? <A|B>.PNG', 'con.png', `${'é'.repeat(70)}.png`, 'a\u00a0b.png', 'İ ΟΔΟΣ.png'])(
  'foresees what Anki makes of the name %j',
  async (filename) => {
    const second = noisePng();
    const store = (bytes: Buffer) =>
      t.anki.call('storeMediaFile', storing(filename, bytes, { deleteExisting: false }));
    expect(await store(noisePng())).toBe(newFileName(filename));
    expect(await store(second)).toBe(hashedName(newFileName(filename), second));
  },
);

it.each([
  ['Cell.png', false],
  ['Célula.png'.normalize('NFD'), false],
  ['Taken.png', true],
])('imports a question with the picture %j once', async (name, isTaken) => {
  if (isTaken) folder.put(name, noisePng());
  const [path, picture] = [fileWith('Cells.md', `Q: What is ![](${name})?\nA: A cell`), noisePng()];
  writeFileSync(join(dirname(path), name), picture);
  const request = { path, deck_name: name };
  expect(await t.call('import_notes', request)).toMatchObject({ created: 1 });
  for (const dry_run of [true, false])
    expect(await t.call('import_notes', { ...request, dry_run })).toMatchObject({ created: 0, skipped: 1 });
  const [[front]] = (await fieldsIn(t.anki, `deck:${name}`)) as [[string]];
  expect(folder.shown(decodeURI(/src="(.*?)"/.exec(front)![1]!))).toEqual(picture);
});

(target === 'connect' ? it : it.skip)(
  'leaves a file that an Anki on another computer could not put back',
  async () => {
    folder.put('Far.png', noisePng());
    folder.put('far[2].png', noisePng());
    const before = await collectionState(t.anki);
    t.anki.front.stub('getMediaDirPath', '/elsewhere/collection.media');
    for (const dry_run of [true, false]) {
      const replacing = storing('Far.png', noisePng(), { deleteExisting: true, dry_run });
      expect(await t.fail('storeMediaFile', replacing)).toContain('another computer');
      expect(await t.fail('deleteMediaFile', { filename: 'far[2].png', dry_run })).toContain('Check Media');
    }
    t.anki.front.reset();
    expect(await collectionState(t.anki)).toEqual(before);
  },
);
