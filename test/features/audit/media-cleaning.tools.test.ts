import { setTimeout as sleep } from 'node:timers/promises';
import { has, target } from '../../support/anki';
import { writeThenUndo } from '../../support/managing';
import { type MediaFolder, mediaFolderOf } from '../../support/media-folder';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const request = { kinds: ['unused_media'] };

const NAMED_BY_FIELDS = {
  "Ohm's law.png": `<img alt="V -> I" src="Ohm's law.png">`,
  "it's.png": `<img src=it's.png>`,
  'Q&A.pdf': '<a href="Q&amp;A.pdf">notes</a>',
  'my notes (2).pdf': '<a href="my%20notes%20(2).pdf#page=3">50% of it</a>',
  'Wide shot.jpg': '<img srcset="Wide%20shot.jpg 2x">',
  'still, first.jpg': '<video poster="still, first.jpg"></video>',
  'back ground.png': '<div style="background: url(back\\ ground.png)">x</div>',
  'plot.png': '[latex]\\includegraphics[width=3cm]{plot}[/latex]',
  'tex_figure.pdf': '[latex]\\includegraphics{tex\\_figure.pdf}[/latex]',
  'niño.mp3': '<script>play("ni\\u00f1o.mp3")</script>',
  'bare name.ogg': '<b>bare&nbsp;name</b>.ogg',
  'pic1.png': '<img src="pic[1].png">',
  'odd[2].png': '<img src="odd[2].png">',
  ['café.png'.normalize('NFD')]: '<IMG SRC="CAFÉ.PNG">',
  'no-extension': '[sound:no-extension]',
  'map-1.png': '<img src="map-1.png">',
  'drawing.svg': '<img src="drawing.svg">',
};
const NAMED_BY_FILES = {
  'drawing.svg': '<svg><image href="inner.svg"/></svg>',
  'inner.svg': '<svg><image xlink:href="R&amp;D photo.jpg"/></svg>',
  'R&D photo.jpg': '',
  '_strokes.js': 'show(`${code}.gif`)',
  '4e00.gif': '',
};
const NAMED_BY_TEMPLATES = ['el gato.mp3', 'big_cat.jpg', 'anything.wav', 'Pets.webp'];
const UNUSED = [
  '1.png',
  'Orphan.PNG',
  'el perro.mp3',
  'lost.svg',
  'only in lost.png',
  ...(has('media folder') ? ['x[1].png'] : []),
];

let folder: MediaFolder;
beforeAll(async () => {
  folder = await mediaFolderOf(t.anki);
  for (const name of [...Object.keys(NAMED_BY_FIELDS), ...NAMED_BY_TEMPLATES, ...UNUSED])
    folder.put(name, 'x');
  for (const [name, content] of Object.entries(NAMED_BY_FILES)) folder.put(name, content);
  folder.put('lost.svg', '<svg><image href="only in lost.png"/></svg>');
  for (const [at, Back] of Object.values(NAMED_BY_FIELDS).entries())
    await seedNote(t.anki, { fields: { Front: `note ${at}`, Back } });
  const Back = `<script>new Audio("{{Front}}.mp3"); new Audio(slug + '.wav')</script>
    <img src="big_{{text:File}}"><img src="{{Deck}}.webp">`;
  await t.anki.call('createModel', {
    ...{ modelName: 'Scripted', inOrderFields: ['Front', 'File'] },
    cardTemplates: [{ Name: 'Card', Front: '{{Front}}', Back }],
  });
  await seedNote(t.anki, { deck: 'Pets', model: 'Scripted', fields: { Front: 'el gato', File: 'cat.jpg' } });
});

it('names the unused files in a dry run, deletes just those, and brings them back', async () => {
  const all = folder.names();
  const expected = { removed: { unused_media: UNUSED.length }, files: UNUSED };
  expect(await t.call('clean_collection', { ...request, dry_run: true })).toMatchObject(expected);
  await writeThenUndo(t, 'clean_collection', request, async (result) => {
    expect(result).toMatchObject(expected);
    expect((await mediaFolderOf(t.anki)).names()).toEqual(all.filter((name) => !UNUSED.includes(name)));
  });
});

it('misses a file wherever in its tag it is named', async () => {
  await seedNote(t.anki, {
    fields: { Front: `<img alt="a > b" src="Gone &amp; lost.png">`, Back: 'data = x.y' },
  });
  const { findings } = await t.call('check_collection');
  expect(findings.missing_media).toMatchObject({ count: 1, examples: [{ file: 'Gone & lost.png' }] });
});

(target === 'connect' ? it : it.skip)('keeps a file that a note comes to use during the backup', async () => {
  const { front } = t.anki;
  front.reset();
  front.delay(300, 'getMediaDirPath');
  const cleaning = t.call('clean_collection', request);
  while (!front.requests.some(({ actions }) => actions.includes('retrieveMediaFile'))) await sleep(10);
  await seedNote(t.anki, { fields: { Front: 'dog', Back: '[sound:el perro.mp3]' } });
  expect(await cleaning).toMatchObject({
    removed: { unused_media: UNUSED.length - 1 },
    message: expect.stringContaining('"el perro.mp3", now in use'),
  });
  expect(folder.names()).toContain('el perro.mp3');
});
