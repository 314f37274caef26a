import { describeWith, itWith } from '../../support/anki';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const card = { Name: 'Card', Front: '{{Word}}', Back: '{{FrontSide}}<hr id=answer>{{Meaning}}' };

describe('in an English collection', () => {
  const t = useAnki();
  let serial = 0;

  async function seedType() {
    const modelName = `Type ${++serial}`;
    await t.anki.call('createModel', {
      modelName,
      inOrderFields: ['Word', 'Meaning'],
      cardTemplates: [card],
      css: '.card {}',
    });
    const { note } = await seedNote(t.anki, { model: modelName, fields: { Word: 'gato', Meaning: 'cat' } });
    return { modelName, note, fields: () => t.anki.call('modelFieldNames', { modelName }) };
  }

  it('lists types, fields, styling and templates', async () => {
    const { modelName } = await seedType();
    expect(await t.call('modelNames')).toMatchObject({
      modelNames: expect.arrayContaining([modelName]),
      commonTypes: { basic: 'Basic', basicReversed: 'Basic (and reversed card)', cloze: 'Cloze' },
    });
    expect(await t.call('modelFieldNames', { modelName: 'cloze' })).toMatchObject({
      modelName: 'Cloze',
      fieldNames: ['Text', 'Back Extra'],
      example: { Text: expect.stringContaining('{{c1::') },
    });
    expect(await t.call('modelStyling', { modelName })).toMatchObject({
      css: '.card {}',
      cssInfo: { length: 8, hasCardStyling: true },
    });
    expect((await t.call('modelTemplates', { modelName })).templates).toEqual({
      Card: { Front: card.Front, Back: card.Back },
    });
  });

  it('suggests the nearest type', async () => {
    expect(await t.fail('modelFieldNames', { modelName: 'Clozed' })).toContain('Did you mean "Cloze"?');
  });

  it('creates a type whose templates use conditions and filters', async () => {
    const Back =
      '{{#Meaning}}{{furigana:Meaning}}{{/Meaning}}{{^Meaning}}{{Tags}}{{/Meaning}}{{tts es_ES:Word}}';
    const model = {
      modelName: 'Vocab',
      inOrderFields: ['Word', 'Meaning'],
      cardTemplates: [{ ...card, Back }],
    };
    const result = await t.call('createModel', model);
    expect(result).toMatchObject({
      modelName: 'Vocab',
      fields: ['Word', 'Meaning'],
      templateCount: 1,
      hasCss: false,
      isCloze: false,
    });
    expect(await t.anki.python('result = col.models.by_name("Vocab")["id"]')).toBe(result.modelId);
    expect(await t.fail('createModel', { ...model, modelName: 'vocab' })).toContain('"Vocab" already exists');
  });

  it.each([
    [['Word', 'meaning'], 'uses "Meaning", but the fields are "Word", "meaning"'],
    [['Word', 'Meaning', 'word'], 'already a field "Word"'],
    [['Word', 'Meaning', 'a:b'], '"a:b" cannot hold'],
  ])('creates nothing with the fields %j', async (inOrderFields, reason) => {
    expect(await t.fail('createModel', { modelName: 'Bad', inOrderFields, cardTemplates: [card] })).toContain(
      reason,
    );
    expect(await t.anki.call('modelNames')).not.toContain('Bad');
  });

  itWith('editing of note types')('replaces the CSS', async () => {
    const { modelName } = await seedType();
    const css = '.card { direction: rtl }';
    expect(await t.call('updateModelStyling', { modelName, css })).toMatchObject({
      cssInfo: { hasRtlSupport: true },
      oldCssLength: 8,
      cssLengthChange: css.length - 8,
    });
    expect(await t.anki.call('modelStyling', { modelName })).toEqual({ css });
  });

  itWith('editing of note types')(
    'replaces templates, or none of them when one is unknown or broken',
    async () => {
      const { modelName } = await seedType();
      const sides = { Front: '<b>{{Word}}</b>', Back: '{{Meaning}}' };
      const update = (templates) => ({ modelName, templates });
      expect(await t.fail('updateModelTemplates', update({ Card: sides, card: sides }))).toContain(
        'no template "card"',
      );
      expect(
        await t.fail('updateModelTemplates', update({ Card: { ...sides, Front: '{{#Word}}' } })),
      ).toContain('lacks {{/Word}}');
      expect((await t.anki.call('modelTemplates', { modelName })).Card.Front).toBe(card.Front);
      expect(await t.call('updateModelTemplates', update({ Card: sides }))).toMatchObject({
        templateCount: 1,
      });
      expect(await t.anki.call('modelTemplates', { modelName })).toEqual({ Card: sides });
    },
  );

  itWith('editing of note types')(
    'adds a field, warning of the one-way sync, and never moves one that exists',
    async () => {
      const { modelName, fields } = await seedType();
      const result = await t.call('addModelField', { modelName, fieldName: 'Gender', index: 1 });
      expect(result).toMatchObject({ index: 1, warning: expect.stringContaining('one-way') });
      expect(await t.fail('addModelField', { modelName, fieldName: 'meaning', index: 0 })).toContain(
        'already a field',
      );
      expect(await t.fail('addModelField', { modelName, fieldName: 'Far', index: 4 })).toContain(
        'Use 0 to 3',
      );
      expect(await fields()).toEqual(['Word', 'Gender', 'Meaning']);
    },
  );

  itWith('editing of note types')('removes a field only when confirmed, and never the last', async () => {
    const { modelName, fields } = await seedType();
    const args = { modelName, fieldName: 'Meaning', confirmDeletion: true };
    expect(await t.fail('removeModelField', { ...args, confirmDeletion: false })).toContain(
      'confirmDeletion',
    );
    expect(await fields()).toEqual(['Word', 'Meaning']);
    expect((await t.call('removeModelField', args)).warning).toContain('one-way');
    expect(await t.fail('removeModelField', { ...args, fieldName: 'Word' })).toContain('only field');
    expect(await fields()).toEqual(['Word']);
  });

  itWith('editing of note types')(
    'renames a field, keeping its text and its place in templates',
    async () => {
      const { modelName, note } = await seedType();
      expect(
        await t.fail('renameModelField', { modelName, oldFieldName: 'Word', newFieldName: 'meaning' }),
      ).toContain('already a field');
      await t.call('renameModelField', { modelName, oldFieldName: 'Word', newFieldName: 'WORD' });
      expect((await noteOf(t.anki, note)).fields.WORD.value).toBe('gato');
      expect((await t.anki.call('modelTemplates', { modelName })).Card.Front).toBe('{{WORD}}');
    },
  );

  itWith('editing of note types')('moves a field with its text', async () => {
    const { modelName, note } = await seedType();
    const move = (index) => ({ modelName, fieldName: 'Meaning', index });
    expect(await t.fail('repositionModelField', move(2))).toContain('Use 0 to 1');
    expect(await t.call('repositionModelField', move(1))).not.toHaveProperty('warning');
    expect(await t.call('repositionModelField', move(0))).toMatchObject({
      newIndex: 0,
      warning: expect.stringContaining('one-way'),
    });
    expect((await noteOf(t.anki, note)).fields.Meaning).toEqual({ value: 'cat', order: 0 });
  });
});

describeWith('translations')('in a German collection', () => {
  const t = useAnki({ language: 'de_DE' });

  it('finds stock types by their role, past a home-made type of the same shape', async () => {
    const cardTemplates = [{ ...card, Front: '<b>{{Word}}</b>' }];
    await t.anki.call('createModel', {
      modelName: 'Eigen',
      inOrderFields: ['Word', 'Meaning'],
      cardTemplates,
    });
    expect((await t.call('modelNames')).commonTypes).toMatchObject({ basic: 'Einfach', cloze: 'Lückentext' });
    expect(await t.call('modelFieldNames', { modelName: 'Basic' })).toMatchObject({
      modelName: 'Einfach',
      fieldNames: ['Vorderseite', 'Rückseite'],
      message: 'In this collection "Basic" is called "Einfach".',
    });
  });

  it('edits no type on a guess', async () => {
    expect(await t.fail('updateModelStyling', { modelName: 'Basic', css: 'b {}' })).toContain('"Einfach"');
  });

  it('lists the types when several fit', async () => {
    await t.anki.python('col.models.copy(col.models.by_name("Einfach"))');
    expect(await t.fail('modelFieldNames', { modelName: 'Basic' })).toMatch(
      /several could be meant: "Einfach", "Kopie von Einfach"/,
    );
  });
});
