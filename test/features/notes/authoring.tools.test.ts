import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { occlusionOf } from '../../../src/content/occlusion';
import { backOf, frontOf } from '../../../src/content/text';
import { describeWith } from '../../support/anki';
import { serveOnLoopback } from '../../support/files';
import { tempFolder } from '../../support/folders';
import { bluePng, colourAt, COLOURS } from '../../support/pictures';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { canLink } from '../../support/system';

const t = useAnki({ env: { MEDIA_ALLOWED_HOSTS: 'localhost' } });
const basic = { deckName: 'Default', modelName: 'Basic' };
const markdown = { ...basic, format: 'markdown' };
const fieldOf = async (note, name) => (await noteOf(t.anki, note)).fields[name].value;
const stored = async (filename) =>
  Buffer.from(await t.anki.call('retrieveMediaFile', { filename }), 'base64');

async function writesNothing(work) {
  const state = async () => [
    await t.anki.call('notesInfo', { query: '' }),
    await t.anki.call('getMediaFilesNames', { pattern: '*' }),
    await t.anki.call('deckNames'),
    await t.anki.call('getTags'),
  ];
  const before = await state();
  const result = await work();
  expect(await state()).toEqual(before);
  return result;
}

const WAVE = Buffer.concat([Buffer.from('RIFF\0\0\0\0WAVEfmt '), Buffer.alloc(32)]);
let site;
const at = (path) => `http://localhost:${site.port}${path}`;
beforeAll(async () => {
  site = await serveOnLoopback(({ url = '' }, response) => {
    const width = /^\/(\d+)\//.exec(url)?.[1];
    if (width) response.end(bluePng(Number(width), 4));
    else if (url === '/sound') response.end(WAVE);
    else if (url === '/page') response.end('<html>Please log in</html>');
    // This same server, under a name that is not allowed.
    else if (url === '/away') response.writeHead(302, { location: `${site.url}/sound` }).end();
    else response.writeHead(404).end();
  });
});
afterAll(() => site.stop());

describe('pictures in Markdown', () => {
  it('stores those from URLs, paths and data, and keeps two of one name apart', async () => {
    const path = join(tempFolder(), 'My Figure.png');
    writeFileSync(path, bluePng(3, 4));
    const data = `data:image/png;base64,${bluePng(5, 4).toString('base64')}`;
    const sources = [at('/1/figure.png'), at('/2/figure.png'), path, at('/4/view.php?id=1'), data];
    const Front = sources.map((source) => `![](${source})`).join(' ');
    const { noteId } = await t.call('addNote', { ...markdown, fields: { Front, Back: 'five' } });

    const names = [...(await fieldOf(noteId, 'Front')).matchAll(/src="(.+?\.png)"/g)].map(([, name]) => name);
    expect(await Promise.all(names.map(stored))).toEqual([1, 2, 3, 4, 5].map((width) => bluePng(width, 4)));

    await t.call('updateNoteFields', {
      note: { id: noteId, fields: { Back: '![](figure.png)' } },
      format: 'markdown',
    });
    expect(await fieldOf(noteId, 'Back')).toBe('<img src="figure.png">');
  });

  it('stores nothing of a batch in which one is refused', async () => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'private.txt'), 'private');
    (canLink ? symlinkSync : renameSync)(join(folder, 'private.txt'), join(folder, 'photo.png'));
    const sources = [at('/9/good.png'), join(folder, 'photo.png'), at('/gone.png'), 'unstored.png'];
    const notes = sources.map((source) => ({ fields: { Front: `![](${source})` } }));
    const error = await writesNothing(() => t.fail('addNotes', { ...markdown, notes }));
    expect(error).toMatch(/notes\[1\].*not a picture.*notes\[2\].*404.*notes\[3\].*"unstored.png"/s);
  });
});

it('says when an edit takes a picture or speech out of a field', async () => {
  const fields = { Front: 'chat [anki:tts lang=fr_FR]chat[/anki:tts]', Back: 'cat <img src="cat.png">' };
  const { note: id } = await seedNote(t.anki, { fields });
  const one = await t.call('updateNoteFields', { note: { id, fields: { Front: 'le chat' } } });
  expect(one.message).toBe('This takes the speech out of "Front".');
  const many = await t.call('update_notes', { notes: [{ id, fields: { Back: 'the cat' } }] });
  expect(many.message).toContain('This takes the picture out of "Back".');
});

describe('attachments', () => {
  const attachment = (path, filename, fields = ['Back']) => [{ url: at(path), filename, fields }];

  it('appends them under the names that Anki used', async () => {
    await t.anki.call('storeMediaFile', { filename: 'taken.png', data: bluePng(1, 1).toString('base64') });
    const { note } = await seedNote(t.anki);
    const media = {
      picture: attachment('/7/x', 'taken.png'),
      audio: attachment('/sound', 'say.wav', ['front']),
    };
    await t.call('updateNoteFields', { note: { id: note, fields: { Front: 'new' }, ...media } });

    expect(await fieldOf(note, 'Front')).toBe('new[sound:say.wav]');
    const [, name] = /^back<img src="(.+)">$/.exec(await fieldOf(note, 'Back'))!;
    expect([await stored(name), await stored('taken.png')]).toEqual([bluePng(7, 4), bluePng(1, 1)]);
  });

  it.each([
    ['/gone', 'a.wav', 'Back', '404'],
    ['/page', 'a.wav', 'Back', 'not a picture, audio'],
    ['/away', 'a.wav', 'Back', 'MEDIA_ALLOWED_HOSTS'],
    ['/sound', '../a.wav', 'Back', 'not a plain file name'],
    ['/sound', 'a.wav', 'Sound', 'no field "Sound"'],
  ])('touches nothing when %s as %s in %s is refused', async (path, filename, field, cause) => {
    const { note: id } = await seedNote(t.anki);
    const media = { picture: attachment('/8/x', 'fine.png'), audio: attachment(path, filename, [field]) };
    const note = { id, fields: { Front: 'new' }, ...media };
    expect(await writesNothing(() => t.fail('updateNoteFields', { note }))).toContain(cause);
  });
});

describe('dry_run', () => {
  beforeAll(() =>
    t.anki.call('createModel', {
      modelName: 'Rich',
      inOrderFields: ['Word', 'Meaning', 'Tip'],
      css: '.secret { display: none }',
      cardTemplates: [
        {
          Front: '{{kanji:Word}} {{#Tip}}tip{{/Tip}}{{^Tip}}none{{/Tip}} <i class=secret>{{Meaning}}</i>',
          Back: '{{FrontSide}}<hr id=answer>{{furigana:Word}} {{ text:Meaning }} {{Subdeck}} {{Tags}} {{Card}}',
        },
        { Front: '{{#Tip}}{{kana:Word}} {{tts ja_JP:Word}}{{/Tip}}', Back: '{{Tip}}' },
      ],
    }),
  );

  it.each([
    ['Basic (and reversed card)', { Front: 'gato [sound:a.mp3]', Back: '<b>feline</b>' }],
    ['Basic (and reversed card)', { Front: 'one way', Back: '<br>' }],
    ['Basic (optional reversed card)', { Front: 'a', Back: 'b', 'Add Reverse': 'y' }],
    ['Basic (type in the answer)', { Front: 'spell it', Back: 'rhythm' }],
    ['Cloze', { Text: '{{c1::Lima::city}} is in {{c3::South {{c2::America}}}}', 'Back Extra': 'more' }],
    ['Rich', { Word: '日本[にほん]', Meaning: '<b>Japan</b>', Tip: 'east' }],
    ['Rich', { Word: '猫[ねこ]', Meaning: 'cat' }],
  ])('shows the cards that Anki then makes of a %s note', async (modelName, fields) => {
    const args = { deckName: 'Default', modelName, fields, tags: ['preview'] };
    const preview = await writesNothing(() => t.call('addNote', { ...args, dry_run: true }));
    expect(preview).toMatchObject({ success: true, dryRun: true, problems: [] });
    expect(preview.noteId).toBeUndefined();

    const { cards } = await noteOf(t.anki, (await t.call('addNote', args)).noteId);
    const real = await t.anki.call('cardsInfo', { cards });
    real.sort((a, b) => a.ord - b.ord);
    expect(preview.cards).toEqual(
      real.map((card) => ({ front: frontOf(card).text, back: backOf(card).text })),
    );
  });

  it('lists every problem of a batch', async () => {
    await seedNote(t.anki, { fields: { Front: 'present' } });
    const fronts = [`![](${at('/6/dry.png')})`, 'present', 'twice', 'twice', '{{c1::gap}}', ''];
    const notes = [
      ...fronts.map((Front) => ({ fields: { Front } })),
      { fields: { Front: 'x', A: '', B: '' } },
    ];
    const args = { ...markdown, deckName: 'Missing', tags: ['unused'], notes, dry_run: true };
    const result = await writesNothing(() => t.call('addNotes', args));

    expect(result).toMatchObject({ success: false, dryRun: true, created: 2, skipped: 2, failed: 3 });
    expect(result.problems.join()).toMatch(
      /no deck "Missing".*notes\[5\].*blank.*notes\[6\].*"A".*notes\[6\].*"B"/,
    );
    expect(result.results[3].similar).toEqual([{ index: 2, text: 'twice' }]);
    expect(result.results[4].error).toContain('cloze');
  });

  it('shows what an edit would change', async () => {
    const { note: id } = await seedNote(t.anki, { fields: { Front: 'question', Back: 'old' } });
    const note = { id, fields: { Back: '*new*', Extra: 'x' } };
    const args = { note, format: 'markdown', dry_run: true };
    expect(await writesNothing(() => t.call('updateNoteFields', args))).toMatchObject({
      success: false,
      changes: { Back: { from: 'old', to: '<em>new</em>' } },
      cards: [{ front: 'question', back: 'new' }],
      problems: [expect.stringContaining('"Extra"')],
    });
  });
});

describe('similar notes', () => {
  const similarTo = async (Front, Back) => {
    const { similar = [] } = await t.call('addNote', { ...basic, fields: { Front, Back }, dry_run: true });
    return similar.map(({ noteId }) => noteId);
  };

  it('warns of those in the collection and in the batch, and adds all the same', async () => {
    const { note } = await seedNote(t.anki, {
      fields: { Front: 'The capital of <b>Austria</b>?', Back: 'Vienna' },
    });
    const notes = [
      ["Which city is Austria's capital?", 'Vienna'],
      ['The capital of Australia?', 'Canberra'],
      ['日本の首都はどこですか', '東京'],
      ['首都は？日本の', '東京'],
    ].map(([Front, Back]) => ({ fields: { Front, Back } }));
    const { created, results } = await t.call('addNotes', { ...basic, notes });

    expect(created).toBe(4);
    expect(results.map(({ similar }) => similar)).toEqual([
      [{ noteId: note, text: 'The capital of Austria? → Vienna' }],
      undefined,
      undefined,
      [{ noteId: results[2].noteId, text: '日本の首都はどこですか → 東京' }],
    ]);
  });

  it('gives at most three', async () => {
    for (const mark of '.,;:!')
      await seedNote(t.anki, { fields: { Front: `Tallest animal${mark}`, Back: 'giraffe' } });
    expect(await similarTo('The tallest animal?', 'giraffe')).toHaveLength(3);
  });

  it('notices an edit to an old note', async () => {
    const { note, card } = await seedNote(t.anki, { fields: { Front: 'Who wrote Ulysses?', Back: 'Joyce' } });
    await t.anki.python(`
col.db.execute("update notes set id = 1000, mod = 1 where id = ${note}")
col.db.execute("update cards set id = 1000, nid = 1000 where id = ${card}")`);
    for (let n = 0; n < 20; n++) await seedNote(t.anki);
    expect(await similarTo('Author of Ulysses', 'James Joyce')).toEqual([1000]);

    await t.anki.call('updateNoteFields', {
      note: { id: 1000, fields: { Front: 'Who wrote Ivanhoe?', Back: 'Scott' } },
    });
    expect(await similarTo('Author of Ivanhoe', 'Walter Scott')).toEqual([1000]);
  });

  it('follows edits and deletions made in Anki', async () => {
    const { note } = await seedNote(t.anki, { fields: { Front: 'Who wrote Emma?', Back: 'Austen' } });
    expect(await similarTo('Author of Emma', 'Jane Austen')).toEqual([note]);

    await t.anki.call('updateNoteFields', {
      note: { id: note, fields: { Front: 'Who wrote Dune?', Back: 'Herbert' } },
    });
    expect(await similarTo('Author of Dune', 'Herbert')).toEqual([note]);
    expect(await similarTo('Author of Emma', 'Jane Austen')).toEqual([]);

    await t.anki.call('deleteNotes', { notes: [note] });
    expect(await similarTo('Author of Dune', 'Herbert')).toEqual([]);
  });
});

describe('add_occlusion', () => {
  const masks = [
    { left: 0.1, top: 0.1, width: 0.3, height: 0.2 },
    { left: 0.6, top: 0.6, width: 0.4, height: 0.4 },
  ];
  const args = { deck_name: 'Default', image: 'Heart.png', masks };
  const storePicture = (anki, filename) =>
    anki.call('storeMediaFile', { filename, data: bluePng(200, 100).toString('base64') });
  beforeAll(() => Promise.all(['heart.png', 'lung.png'].map((name) => storePicture(t.anki, name))));

  it('makes a card for each mask, and previews them', async () => {
    const dry = await writesNothing(() => t.raw('add_occlusion', { ...args, dry_run: true }));
    const { structuredContent, content } = await t.raw('add_occlusion', { ...args, header: 'Valves' });
    expect(content[1]).toEqual(dry.content[1]);
    const colours = [0.2, 0.5, 0.8].map((place) => colourAt(content[1], place, place));
    expect(colours).toEqual([COLOURS.other, COLOURS.blue, COLOURS.other]);

    expect(structuredContent.cards).toHaveLength(2);
    const card = await cardOf(t.anki, structuredContent.cards[1]);
    expect(card).toMatchObject({ note: structuredContent.noteId, modelName: 'Image Occlusion' });
    expect(frontOf(card).text).toContain('Valves');
    const drawn = occlusionOf(card.question)!;
    expect(drawn.picture).toBe('heart.png');
    expect(drawn.masks.map(({ corners }) => corners[0])).toEqual([
      [0.1, 0.1],
      [0.6, 0.6],
    ]);
  });

  it('takes the same masks on another picture, but not twice on one', async () => {
    const { noteId } = await t.call('add_occlusion', { ...args, image: 'lung.png' });
    expect(await t.fail('add_occlusion', { ...args, image: 'lung.png' })).toContain(`Note ${noteId} already`);
  });

  it.each([
    [{ image: 'absent.png' }, 'no picture "absent.png"'],
    [{ masks: [{ left: 20, top: 10, width: 50, height: 30 }] }, 'not pixels'],
    [{ masks: [masks[0]], deck_name: 'Absent' }, 'no deck "Absent"'],
  ])('refuses %j', async (change, cause) => {
    expect(await writesNothing(() => t.fail('add_occlusion', { ...args, ...change }))).toContain(cause);
  });

  describeWith('translations')('in a Japanese collection', () => {
    const japanese = useAnki({ language: 'ja_JP' });

    it('finds the note type by its role', async () => {
      await storePicture(japanese.anki, 'heart.png');
      const { cards } = await japanese.call('add_occlusion', { ...args, deck_name: '既定' });
      expect(occlusionOf((await cardOf(japanese.anki, cards[0])).question)?.picture).toBe('heart.png');
    });
  });
});
