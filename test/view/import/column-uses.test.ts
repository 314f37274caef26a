import { mayTake, withUse } from '../../../view/import/column-uses';

const uses = [
  { name: 'Front', isField: true, takesMany: false, columns: [1] },
  { name: 'Back', isField: true, takesMany: true, columns: [3, 2] },
  { name: 'tags', isField: false, takesMany: false, columns: [] },
];

it.each([
  ['the back becomes the front', 3, 'Front', { Front: ['3'], Back: ['1', '2'], tags: [] }],
  ['the front becomes the back', 1, 'Back', { Front: ['3'], Back: ['1', '2'], tags: [] }],
  ['a column that was left out joins the back', 4, 'Back', { Front: ['1'], Back: ['3', '2', '4'], tags: [] }],
  ['a column that was left out becomes the front', 4, 'Front', { Front: ['4'], Back: ['3', '2'], tags: [] }],
  ['a column becomes the tags', 2, 'tags', { Front: ['1'], Back: ['3'], tags: ['2'] }],
  ['a column is left out', 3, '', { Front: ['1'], Back: ['2'], tags: [] }],
])('%s', (_, column, use, columns) => expect(withUse(uses, column, use)).toEqual(columns));

it('offers nothing that would leave the front without a column', () => {
  expect([...uses, undefined].map((use) => mayTake(uses, 1, use))).toEqual([true, true, false, false]);
  expect([...uses, undefined].map((use) => mayTake(uses, 2, use))).toEqual([true, true, true, true]);
});
