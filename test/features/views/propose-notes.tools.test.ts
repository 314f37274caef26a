import { collectionState, pictureData } from '../../support/history';
import { noteOf, seedNote } from '../../support/seed';
import { startTestServer, useAnki } from '../../support/server';
import { serveOnLoopback } from '../../support/files';

// The server's side. test/e2e/approval.test.ts has the view in a browser.

const t = useAnki();
let serial = 0;
const proposalOf = (notes: object[], more = {}) => ({
  deckName: `Proposed ${++serial}`,
  modelName: 'Basic',
  notes,
  ...more,
});
const basic = (Front: string, Back = 'back') => ({ fields: { Front, Back } });
const ask = (action: string, proposal: object, more = {}, server = t as any) =>
  server.call('study_view', { request: { action, proposal, ...more } });
const refusal = (action: string, proposal: object, more = {}, server = t as any) =>
  server.fail('study_view', { request: { action, proposal, ...more } });
const notesIn = async ({ deckName }) =>
  t.anki.call('notesInfo', { notes: await t.anki.call('findNotes', { query: `"deck:${deckName}"` }) });
const KEPT = { kept: true };
const masks = [{ left: 0.1, top: 0.1, width: 0.3, height: 0.2 }];

it('is the dry run, with similar notes and plain faults, and writes nothing', async () => {
  const fields = { Front: 'Which valve lies between the left atrium and ventricle?', Back: 'Mitral' };
  const { note } = await seedNote(t.anki, { fields });
  const before = await collectionState(t.anki);
  const result = await t.call('propose_notes', {
    deckName: 'Default',
    modelName: 'Basic',
    notes: [
      basic('Which valve is between the left atrium and the ventricle?', 'Mitral'),
      basic('Is the aorta an artery?', 'An <b>artery</b>'),
      basic('Describe systole', 'word '.repeat(21)),
      basic('東京は日本の何ですか', '日本'),
      basic('Cart or artery?', 'art'),
      { fields },
    ],
  });
  expect(result).toMatchObject({ dryRun: true, created: 5, skipped: 1, problems: [] });
  expect(result.results[0]).toMatchObject({ similar: [{ noteId: note }], cards: [{ back: 'Mitral' }] });
  expect(result.results.map(({ faults }) => faults?.join())).toEqual([
    undefined,
    'The answer, "An artery", is in the question.',
    'The answer is long: over 20 words.',
    'The answer, "日本", is in the question.',
    undefined,
    undefined,
  ]);
  expect(await collectionState(t.anki)).toEqual(before);
});

it('keeps 100 long drafts within what a host passes on, and says what they would cost a day', async () => {
  const notes = Array.from({ length: 100 }, (_, at) => basic(`Question ${at}`, 'long '.repeat(300)));
  const result = await t.raw('propose_notes', proposalOf(notes, { deckName: 'Default' }));
  expect(JSON.stringify(result).length).toBeLessThan(80_000);
  expect(result.structuredContent).toMatchObject({
    created: 100,
    daily_cost: { cards: 100 },
    notice: expect.stringContaining('cards is emptied in later items'),
  });
});

it('says that it would create, and fetches nothing for a draft, so that no host need ask', async () => {
  const site = await serveOnLoopback((_, response) => response.end());
  const notes = [basic(`![](${site.url}/heart.png?secret)`, 'The heart')];
  const result = await t
    .raw('propose_notes', proposalOf(notes, { deckName: 'Default', format: 'markdown' }))
    .finally(site.stop);
  expect(JSON.parse(result.content[0].text)).toMatchObject({
    would_create: 1,
    results: [{ status: 'would create' }],
  });
  expect(result.content[0].text).not.toContain('"created"');
  expect(site.asked).toEqual([]);
  expect(t.tools.find(({ name }) => name === 'propose_notes')!.annotations!.openWorldHint).toBe(false);
});

it('marks a gap that its own sentence gives away', async () => {
  const notes = ['The {{c1::vagus}} is the vagus nerve', '{{c1::Na}} and {{c2::K}} cross it'];
  const proposal = proposalOf(
    notes.map((Text) => ({ fields: { Text } })),
    { modelName: 'Cloze' },
  );
  const { verdicts } = await ask('drafts', proposal);
  expect(verdicts.map(({ marks }) => marks)).toEqual([['The answer, "vagus", is in the question.'], []]);
});

it('adds the kept drafts, their deck and pictures as one change, however often it is asked', async () => {
  await t.anki.call('storeMediaFile', { filename: 'slide.png', data: pictureData() });
  const proposal = proposalOf([basic('kept'), basic('dropped'), { image: 'slide.png', masks }], {
    tags: ['lecture'],
  });
  const upload = { action: 'upload', name: 'pasted.png', offset: 0, data: pictureData() };
  const { id } = await t.call('study_view', { request: upload });
  const files = [{ id, name: 'pasted.png', type: 'image/png' }];
  const fields = { Front: 'edited', Back: 'back<img src="pasted.png">' };
  const choices = [{ kept: true, fields, files }, { kept: false }, KEPT];
  await t.call('propose_notes', proposal);
  const [first, second] = await Promise.all([1, 2].map(() => ask('approve', proposal, { choices })));
  expect([second, (await ask('drafts', proposal)).outcome]).toEqual([first, first]);

  const [typed, masked, ...others] = await notesIn(proposal);
  expect([typed.fields.Front.value, typed.fields.Back.value, typed.tags, others]).toEqual([
    'edited',
    fields.Back,
    ['lecture'],
    [],
  ]);
  expect(masked).toMatchObject({ modelName: 'Image Occlusion', tags: ['lecture'] });
  expect(first.report.split('\n').slice(1)).toEqual([
    `notes[0]: added as note ${typed.noteId}. The user changed Front to "edited". The user changed Back to ${JSON.stringify(fields.Back)}.`,
    'notes[1]: dropped.',
    `notes[2]: added as note ${masked.noteId}.`,
  ]);

  await t.call('undo_change', { change_id: /as change ([\w-]+)/.exec(first.report)[1] });
  expect(await noteOf(t.anki, typed.noteId)).toEqual({});
  expect(await noteOf(t.anki, masked.noteId)).toEqual({});
  expect(await t.anki.call('deckNames')).not.toContain(proposal.deckName);
  expect(await t.anki.call('getMediaFilesNames', { pattern: 'pasted*' })).toEqual([]);
});

it('adds nothing twice after a restart, and says what was skipped', async () => {
  await t.anki.call('storeMediaFile', { filename: 'again.png', data: pictureData() });
  const proposal = proposalOf([basic('only once'), { image: 'again.png', masks }]);
  await ask('approve', proposal, { choices: [KEPT, KEPT] });
  const restarted = await startTestServer(t.anki.env);
  const outcome = await ask('approve', proposal, { choices: [KEPT, KEPT] }, restarted).finally(() =>
    restarted.stop(),
  );
  expect([outcome.headline, outcome.remarks.length]).toEqual(['No note was added', 2]);
  expect(await notesIn(proposal)).toHaveLength(2);
});

it('starts with unfit drafts dropped, and adds nothing while one of them is kept', async () => {
  const proposal = proposalOf([basic('fit'), { fields: { Frnot: 'a' } }, { image: 'none.png', masks }]);
  const { choices, verdicts } = await ask('drafts', proposal);
  expect(choices.map(({ kept }) => kept)).toEqual([true, false, false]);
  expect(verdicts.slice(1)).toEqual([
    { isUnfit: true, marks: [expect.stringContaining('"Frnot"')] },
    { isUnfit: true, marks: [expect.stringContaining('no picture "none.png"')] },
  ]);
  expect(await refusal('approve', proposal, { choices: [KEPT, KEPT, { kept: false }] })).toContain(
    'Nothing was added, because of draft 2',
  );
  expect(await t.anki.call('deckNames')).not.toContain(proposal.deckName);

  const mended = { kept: true, fields: { Front: 'a', Frnot: '' } };
  await ask('approve', proposal, { choices: [KEPT, mended, { kept: false }] });
  expect(await notesIn(proposal)).toHaveLength(2);
});

it('names the cause of bad arguments', async () => {
  const fail = (notes, more?) => t.fail('propose_notes', proposalOf(notes, more));
  expect(await fail([{ Front: 'a' }])).toContain('unknown argument "notes.0.Front"');
  expect(await fail([{ image: 'slide.png' }])).toContain('either fields, or image and masks');
  expect(await fail(Array(101).fill(basic('a')))).toContain('100');
  expect(await fail([basic('a')], { modelName: 'Basci' })).toContain('Basic');
});

it.each([
  [{ READ_ONLY: 'true' }, 'read-only mode'],
  [{ TOOLSETS: 'review' }, 'toolset "notes"'],
])('adds nothing with %j', async (env, cause) => {
  const proposal = proposalOf([basic('refused')]);
  const server = await startTestServer({ ...t.anki.env, ...env });
  expect(
    await refusal('approve', proposal, { choices: [KEPT] }, server).finally(() => server.stop()),
  ).toContain(cause);
  expect(await t.anki.call('deckNames')).not.toContain(proposal.deckName);
});
