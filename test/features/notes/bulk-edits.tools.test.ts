import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { noisePng } from '../../support/files';
import { tempFolder } from '../../support/folders';
import { collectionState, pictureData } from '../../support/history';
import { seedMany, writeThenUndo } from '../../support/managing';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const field = async (note: number, name = 'Back') => (await noteOf(t.anki, note)).fields[name].value;

describe('find_replace', () => {
  let notes: number[];
  const fix = { query: 'deck:Typos', find: 'recieve', replace: 'receive' };
  beforeAll(async () => {
    const fields = `[f"recieve {n}", '<i>recieve</i> [sound:recieve.mp3]' if n % 2 else "a" * 40 + "!"]`;
    notes = await seedMany(t.anki, { deck: 'Typos', total: 40, fields });
  });

  it('fixes a misspelling everywhere, and leaves media names alone', () =>
    writeThenUndo(t, 'find_replace', fix, async (result) => {
      expect(result).toMatchObject({ matched: 40, updated: 40 });
      expect(result.examples[0]).toEqual({
        note_id: notes[0],
        field: 'Front',
        before: 'recieve 0',
        after: 'receive 0',
      });
      expect(await field(notes[1]!)).toBe('<i>receive</i> [sound:recieve.mp3]');
    }));

  it('keeps to one field', () =>
    writeThenUndo(t, 'find_replace', { ...fix, field: 'back' }, async ({ updated }) =>
      expect([updated, await field(notes[1]!, 'Front')]).toEqual([20, 'recieve 1']),
    ));

  it('changes nothing for bad input, a pattern that Anki refuses, or a note that it would break', async () => {
    const before = await collectionState(t.anki);
    expect(await t.fail('find_replace', { ...fix, query: '' })).toContain('blank');
    expect(await t.fail('find_replace', { ...fix, field: 'Bak' })).toContain('"Back"');
    expect(await t.fail('find_replace', { ...fix, find: '(', regex: true })).toContain('regular expression');
    expect(await t.fail('find_replace', { ...fix, find: '(?<=a)b', regex: true })).toContain('look-behind');
    expect((await t.call('find_replace', { ...fix, find: '(a+)+$', regex: true })).updated).toBe(0);
    expect((await t.call('find_replace', { ...fix, find: 'zzz' })).message).toContain('No text');
    const blanking = await t.call('find_replace', {
      ...fix,
      find: '.+',
      replace: '',
      regex: true,
      field: 'Front',
    });
    expect([blanking.updated, blanking.message]).toEqual([0, expect.stringContaining('40 notes')]);
    expect(await collectionState(t.anki)).toEqual(before);
  });
});

describe('update_notes', () => {
  it('fills a field on many notes as one change, with the cards that this makes', async () => {
    const ids = await seedMany(t.anki, {
      model: 'Basic (and reversed card)',
      total: 60,
      fields: '[f"word {n}", ""]',
    });
    const notes = ids.map((id, n) => ({ id, fields: { Back: n < 50 ? `**${n}**` : '' } }));
    await writeThenUndo(t, 'update_notes', { notes, format: 'markdown' }, async (result) => {
      expect(result).toMatchObject({ updated: 50, unchanged: 10, problems: [] });
      expect(await field(ids[7]!)).toMatch(/^<(b|strong)>7</);
      expect((await noteOf(t.anki, ids[7]!)).cards).toHaveLength(2);
    });
  });

  it('leaves the notes that have a problem, and names them', async () => {
    const [a, b, c] = await seedMany(t.anki, { total: 3 });
    const notes = [
      { id: a, fields: { Back: 'new' } },
      { id: b, fields: { Back: 'new', Bak: 'x' } },
      { id: c, fields: { Front: '' } },
      { id: 5, fields: { Back: 'new' } },
    ];
    const result = await t.call('update_notes', { notes });
    expect(result).toMatchObject({ success: false, updated: 1, unchanged: 0, failed: 3 });
    expect(result.problems).toEqual(
      [`${b}: .*"Bak"`, `${c}: .*blank`, '5: No note'].map((text) => expect.stringMatching(text)),
    );
    expect([await field(a!), await field(b!)]).toEqual(['new', 'back']);
    expect(await t.fail('update_notes', { notes: [notes[0], notes[0]] })).toContain('twice');
  });
});

describe('sound, pictures and speech', () => {
  const basic = { deckName: 'Default', modelName: 'Basic' };
  const path = join(tempFolder(), 'gato.png');
  const picture = [{ path, filename: 'gato.png', fields: ['Back'] }];
  const speak = { field: 'Front', lang: 'es-ES' };
  const spoken = (card: number, side = 'question') =>
    t.anki.python(`result = [[tag.lang, tag.field_text] for tag in col.get_card(${card}).${side}_av_tags()]`);
  beforeAll(() => writeFileSync(path, noisePng()));

  it('come with a new note, and go with its undo', () =>
    writeThenUndo(
      t,
      'addNotes',
      { ...basic, notes: [{ fields: { Front: 'el gato' }, picture }], speak },
      async ({ results }) => {
        const { fields, cards } = await noteOf(t.anki, results[0].noteId);
        expect([fields.Front.value.split('[')[0], fields.Back.value]).toEqual([
          'el gato',
          '<img src="gato.png">',
        ]);
        expect(await spoken(cards[0])).toEqual([['es_ES', 'el gato']]);
        expect(await t.anki.call('getMediaFilesNames', { pattern: 'gato*' })).toEqual(['gato.png']);
      },
    ));

  it('are added to a note once', async () => {
    const { note } = await seedNote(t.anki);
    const args = { notes: [{ id: note, picture, speak }] };
    expect((await t.call('update_notes', args)).updated).toBe(1);
    expect(await t.call('update_notes', args)).toMatchObject({ updated: 0, unchanged: 1 });
  });

  it('speech follows an edit of its field', async () => {
    const { note, card } = await seedNote(t.anki, { fields: { Front: 'el pero', Back: 'dog' } });
    await t.call('update_notes', { notes: [{ id: note, speak }] });
    const Front = (await field(note, 'Front')).replace('pero', 'perro');
    await t.call('updateNoteFields', { note: { id: note, fields: { Front } } });
    expect(await spoken(card)).toEqual([['es_ES', 'el perro']]);
  });

  it('do not speak the answer of a cloze', async () => {
    const fields = { Text: 'Soy {{c1::alto}}' };
    const { noteId } = await t.call('addNote', {
      ...basic,
      modelName: 'Cloze',
      fields,
      speak: { ...speak, field: 'Text' },
    });
    const [card] = (await noteOf(t.anki, noteId)).cards;
    expect((await spoken(card))[0][1]).not.toContain('alto');
    expect((await spoken(card, 'answer'))[0][1]).toContain('alto');
    expect(
      await t.fail('addNote', { ...basic, fields: { Front: 'x' }, speak: { ...speak, lang: 'es]x' } }),
    ).toContain('es_ES');
  });

  it('an occlusion takes tags and extra text', async () => {
    const image = await t.anki.call('storeMediaFile', { filename: 'map.png', data: pictureData() });
    const masks = [{ left: 0, top: 0, width: 0.5, height: 0.5 }];
    const { noteId } = await t.call('add_occlusion', {
      deck_name: 'Default',
      image,
      masks,
      tags: ['maps'],
      back_extra: 'Peru',
    });
    expect([(await noteOf(t.anki, noteId)).tags, await field(noteId, 'Back Extra')]).toEqual([
      ['maps'],
      'Peru',
    ]);
  });
});
