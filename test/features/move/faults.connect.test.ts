import { setTimeout as sleep } from 'node:timers/promises';
import { Importer } from '../../../src/features/import/importer.service';
import { Pace, Writer } from '../../../src/toolkit';
import { target } from '../../support/anki';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { fieldsIn } from '../../support/transfer';

const t = useAnki();
const list = (word: string, length: number) =>
  Array.from({ length }, (_, at) => `${word} ${at},back`).join('\n');
const countOf = async (query: string) => (await t.anki.call('findNotes', { query })).length;

it('stops a slow import between chunks, and the same call continues it', async () => {
  const request = { text: list('slow', 250), deckName: 'Slow' };
  const progress = jest.fn();
  const pace = new Pace(progress, new AbortController().signal, 0);
  expect(
    await t.app
      .get(Writer)
      .write({ name: 'import', effect: 'add', sources: ['anki'], pace }, async () =>
        (await t.service(Importer)).plan(request, pace),
      ),
  ).toMatchObject({
    ...{ created: 100, remaining: 150 },
    message: expect.stringContaining('Repeat the same call'),
  });
  expect(progress.mock.calls).toEqual([[100, 250]]);
  expect(await t.call('import_notes', { text: request.text, deck_name: 'Slow' })).toMatchObject({
    created: 150,
    skipped: 100,
  });
  expect(await countOf('deck:Slow')).toBe(250);
});

(target === 'connect' ? describe : describe.skip)('with faults', () => {
  beforeEach(() => t.anki.front.reset());

  it.each([
    ['addNote', 3],
    ['importPackage', 1000],
  ])('counts truly when the reply to %s is lost', async (action, length) => {
    t.anki.front.dropReply(action);
    expect(await t.call('import_notes', { text: list(action, length), deck_name: action })).toMatchObject({
      created: length,
    });
    expect(t.anki.front.requests.filter(({ actions }) => actions.includes(action))).toHaveLength(1);
    expect(await countOf(`deck:${action}`)).toBe(length);
  });

  it('neither counts nor undoes a note that arrives from elsewhere during an import', async () => {
    const { front } = t.anki;
    front.delay(1000, 'importPackage');
    const importing = t.call('import_notes', { text: list('crowd', 1000), deck_name: 'Crowd' });
    while (!front.requests.some(({ actions }) => actions.includes('importPackage'))) await sleep(20);
    await seedNote(t.anki, { fields: { Front: 'bystander', Back: 'b' } });
    const { created, changeId } = await importing;
    await t.call('undo_change', { change_id: changeId });
    expect([created, await countOf('crowd'), await countOf('bystander')]).toEqual([1000, 0, 1]);
  });

  it('sends a package through the media folder to an Anki on another computer', async () => {
    const { note } = await seedNote(t.anki, { fields: { Front: 'far', Back: 'away' } });
    const { path } = await t.call('export_notes', { query: 'far', format: 'apkg' });
    await t.anki.call('deleteNotes', { notes: [note] });
    const folder = await t.anki.call('getMediaDirPath');
    t.anki.front.stub('importPackage', ({ path }: any) =>
      t.anki.call('importPackage', { path: path.startsWith(folder) ? path : `${path}.elsewhere` }),
    );
    expect(await t.call('import_notes', { path })).toMatchObject({ created: 1 });
    expect(await fieldsIn(t.anki, 'far')).toEqual([['far', 'away']]);
    expect(await t.anki.call('getMediaFilesNames', { pattern: '*' })).toEqual([]);
  });

  it('says what an Anki on another computer cannot export or carry', async () => {
    const { card } = await seedNote(t.anki, { deck: 'Remote' });
    await t.anki.call('answerCards', { answers: [{ cardId: card, ease: 4 }] });
    await t.anki.call('setSpecificValueOfCard', {
      card,
      keys: ['memory_state'],
      newValues: [{ stability: 3, difficulty: 4 }],
    });
    t.anki.front.stub('exportPackage', (params: any) =>
      t.anki.call('exportPackage', { ...params, path: `${params.path}/elsewhere/a.apkg` }),
    );
    expect(await t.fail('export_notes', { query: 'deck:Remote', format: 'apkg' })).toContain(
      'Export as csv or markdown',
    );
    const result = await t.call('transfer_cards', { to: 'store', query: 'deck:Remote' });
    expect(result.moved).toBe(1);
    expect(JSON.stringify(result.notCarried)).toContain('memory state');
  });

  it('leaves a card in the store when Anki would not take its schedule', async () => {
    const { card_id } = await t.call('add_card', { front: 'refused', back: 'b' });
    await t.call('grade_card', { card_id, rating: 'easy' });
    t.anki.front.stub('setSpecificValueOfCard', false);
    expect(await t.call('transfer_cards', { to: 'anki', query: 'refused' })).toMatchObject({
      moved: 0,
      skippedCount: 1,
    });
    t.anki.front.reset();
    expect(await t.call('transfer_cards', { to: 'anki', query: 'refused' })).toMatchObject({ moved: 1 });
    expect([await countOf('refused'), await countOf('refused is:review')]).toEqual([1, 1]);
  });
});
