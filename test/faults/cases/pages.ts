import { randomUUID } from 'node:crypto';
import { pictureData } from '../../support/history';
import type { Case } from '../matrix/case';
import type { World } from '../matrix/world';

const PICTURE = '<img src="pasted.png">';
async function uploadPicture({ server }: World) {
  const file = { name: 'pasted.png', offset: 0, data: pictureData() };
  const { id } = await server.call('study_view', { request: { action: 'upload', ...file } });
  return [{ id, name: file.name, type: 'image/png' }];
}
const undo: Case['undo'] = (changeId) => ['study_view', { request: { action: 'undo', changeId } }];
const rated =
  (kind: string): Case['counts'] =>
  (result, did) => [
    [Boolean(result.grade), did.changed(kind, 'review') > 0 || (!result.recorded && !!result.grade)],
  ];

/** Each is named after its action. `undo` is that of the ratings. */
export const PAGES: Case[] = [
  {
    name: 'study_view:rate',
    args: ({ basic }) => ({
      request: { action: 'rate', source: 'anki', card: basic.cards[0], reps: 1, grade: 3 },
    }),
    counts: rated('card'),
    undo,
    overAnkiConnect: 'unrecorded',
  },
  {
    name: 'study_view:rate-store',
    args: ({ stored }) => ({
      request: { action: 'rate', source: 'store', card: stored.studied, reps: 2, grade: 3 },
    }),
    counts: rated('stored'),
    undo,
  },
  {
    name: 'study_view:suspend',
    args: ({ lent }) => ({
      request: { action: 'suspend', source: 'anki', card: lent.cards[0], suspended: true },
    }),
  },
  {
    name: 'study_view:suspend-store',
    args: ({ stored }) => ({
      request: { action: 'suspend', source: 'store', card: stored.studied, suspended: true },
    }),
  },
  {
    name: 'study_view:flag',
    args: ({ pictured }) => ({
      request: { action: 'flag', source: 'anki', card: pictured.cards[0], flag: 1 },
    }),
  },
  {
    name: 'study_view:approve',
    args: async (_, world) => ({
      request: {
        action: 'approve',
        // The server remembers the outcome of a proposal that it has seen.
        proposal: {
          ...{ deckName: 'Drafts::Kept', modelName: 'Basic' },
          notes: ['lynx', 'wolf', 'bear'].map((Front) => ({ fields: { Front, Back: randomUUID() } })),
        },
        choices: [
          { kept: true, fields: { Front: `lynx${PICTURE}` }, files: await uploadPicture(world) },
          { kept: false },
          { kept: true },
        ],
      },
    }),
    counts: (result, did) => [[Number(/\d+/.exec(result.headline) ?? 0), did.added('note')]],
  },
  {
    name: 'study_view:addNote',
    args: async (_, world) => ({
      request: {
        ...{ action: 'addNote', source: 'anki', key: randomUUID(), deck: 'Typed::New', isNewDeck: true },
        ...{ noteType: 'Basic', fields: { Front: 'lynx', Back: PICTURE }, tags: ['typed'] },
        files: await uploadPicture(world),
      },
    }),
    counts: (result, did) => [[Number(result.status === 'added'), did.added('note')]],
  },
  {
    name: 'study_view:saveNote',
    args: async ({ unseen }, world) => ({
      request: {
        ...{ action: 'saveNote', source: 'anki', note: unseen.id, addedTags: ['typed'], removedTags: [] },
        edits: { Meaning: { from: '', to: PICTURE } },
        files: await uploadPicture(world),
      },
    }),
    takes: ['Meaning'],
  },
  {
    name: 'study_view:import',
    async args(_, { server }) {
      const file = { name: 'birds.csv', offset: 0, data: btoa('ibis,a wader\negret,a white heron') };
      const { id } = await server.call('study_view', { request: { action: 'upload', ...file } });
      return { request: { action: 'import', source: 'store', id, name: file.name, dryRun: false } };
    },
    counts: (result, did) => [[result.created, did.added('stored')]],
  },
];
