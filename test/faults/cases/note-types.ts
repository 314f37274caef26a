import { onOwnActions } from '../../support/anki';
import type { Case } from '../matrix/case';

const modelName = 'Word';
const retyped: Case['counts'] = (result, did) => [
  [result.updated, did.changed('note', 'type')],
  [result.cards_added, did.added('card')],
  [result.lost.cards, did.removed('card')],
];

export const NOTE_TYPES: Case[] = [
  {
    name: 'createModel',
    args: () => ({
      modelName: 'Pair',
      inOrderFields: ['A', 'B'],
      cardTemplates: [{ Name: 'Card', Front: '{{A}}', Back: '{{B}}' }],
    }),
    overAnkiConnect: 'unrecorded',
  },
  { name: 'updateModelStyling', args: () => ({ modelName, css: '.card { color: teal }' }) },
  {
    name: 'updateModelTemplates:edit',
    args: () => ({
      modelName,
      templates: { Reverse: { Front: '{{Meaning}} {{Notes}}', Back: '{{Word}}!' } },
    }),
  },
  {
    name: 'updateModelTemplates:add',
    args: () => ({ modelName, templates: { Hint: { Front: '{{Notes}}?', Back: '{{Word}}' } }, create: true }),
    counts: (result, did) => [[result.cards_added, did.added('card')]],
  },
  { name: 'addModelField', args: () => ({ modelName, fieldName: 'Example', index: 1 }) },
  {
    name: 'removeModelField',
    // AnkiConnect refuses to remove a field that it could not give its direction back.
    prepare: async ({ anki }) => {
      if (onOwnActions) return;
      await anki.python(`
word = col.models.by_name("Word")
word["flds"][2]["rtl"] = False
col.models.update_dict(word)`);
    },
    args: () => ({ modelName, fieldName: 'Notes', confirmDeletion: true }),
    takes: ['Notes'],
  },
  { name: 'renameModelField', args: () => ({ modelName, oldFieldName: 'Meaning', newFieldName: 'Sense' }) },
  { name: 'repositionModelField', args: () => ({ modelName, fieldName: 'Notes', index: 1 }) },
  {
    name: 'change_note_type:wider',
    args: () => ({ query: 'note:Basic', to: 'Basic (and reversed card)' }),
    counts: retyped,
    overAnkiConnect: 'impossible',
  },
  {
    name: 'change_note_type:narrower',
    args: () => ({
      query: 'note:Word',
      to: 'Basic',
      field_map: { Word: 'Front', Meaning: 'Back' },
      force: true,
    }),
    counts: retyped,
    takes: ['Notes'],
    overAnkiConnect: 'impossible',
  },
];
