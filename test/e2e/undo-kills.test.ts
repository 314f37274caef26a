import { buffer } from 'node:stream/consumers';
import { eventually } from '../support/anki';
import { serveOnLoopback } from '../support/files';
import { collectionState, study, turnOnFsrs } from '../support/history';
import { overStdio } from '../support/process';
import { seedNote } from '../support/seed';
import { startTestServer, useAnki } from '../support/server';

const t = useAnki();
const state = () => collectionState(t.anki);
let notes: number[];
let whole: any;

/**
 * Calls a tool in a process of its own, and kills that at one step: just before Anki gets a request, or just
 * before its reply arrives. Between them, those are all the places where the collection can stand. False past the last.
 * With `action`, only the requests that hold it are steps.
 */
async function killAt(step: number, tool: string, args: object, action?: string) {
  let steps = 0;
  const proxy = await serveOnLoopback(async (incoming, response) => {
    const body = (await buffer(incoming)).toString();
    const isStep = !action || body.includes(`"${action}"`);
    const dies = () => isStep && steps++ === step && process.kill(server.pid, 'SIGKILL');
    if (steps > step || dies()) return response.destroy();
    const reply = await (await fetch(t.anki.front.url + incoming.url, { method: 'POST', body })).text();
    return dies() ? response.destroy() : response.end(reply);
  });
  const server = await overStdio({ env: { ANKIMCP_HOME: t.settings.home, ANKI_CONNECT_URL: proxy.url } });
  await server.call(tool, args).catch((error) => expect(error.message).toMatch(/closed/i));
  await Promise.all([server.stop(), proxy.stop()]);
  return steps > step;
}

/** At once, the notes are all there or all gone, and no card is astray. A restart then clears the empty deck. */
async function expectWholeOrGone() {
  const { cards } = await state();
  expect([whole.cards, []]).toContainEqual(cards);
  const restarted = await startTestServer({ ...t.anki.env, ANKIMCP_HOME: t.settings.home });
  await eventually(async () => expect((await state()).decks).toEqual(whole.decks)).finally(restarted.stop);
  return cards.length > 0;
}

beforeAll(async () => {
  await turnOnFsrs(t.anki);
  const seeded = [
    await seedNote(t.anki, { deck: 'One', model: 'Basic (and reversed card)' }),
    await seedNote(t.anki, { deck: 'Two' }),
  ];
  await study(t.anki, seeded[0]!.cards);
  notes = seeded.map(({ note }) => note);
  whole = await state();
});

it('loses, doubles and misplaces no card when killed at any step of a deletion', async () => {
  const outcomes = new Set<boolean>();
  for (let step = 0, killed = true; killed; step++) {
    killed = await killAt(step, 'deleteNotes', { notes, confirmDeletion: true });
    const isWhole = await expectWholeOrGone();
    if (killed) outcomes.add(isWhole);
    if (isWhole) continue;
    const [{ changeId }] = (await t.call('list_changes')).changes;
    await t.call('undo_change', { change_id: changeId });
    expect(await state()).toEqual(whole);
  }
  expect(outcomes).toEqual(new Set([true, false]));
}, 600_000);

it('nor at any step of its undo', async () => {
  const outcomes = new Set<boolean>();
  for (let step = 0, killed = true; killed; step++) {
    const { changeId } = await t.call('deleteNotes', { notes, confirmDeletion: true });
    killed = await killAt(step, 'undo_change', { change_id: changeId });
    const isWhole = await expectWholeOrGone();
    if (killed) outcomes.add(isWhole);
    await (isWhole ? t.fail : t.call)('undo_change', { change_id: changeId });
    expect(await state()).toEqual(whole);
  }
  expect(outcomes).toEqual(new Set([true, false]));
}, 600_000);

it('can take back a note whose add was killed before Anki answered', async () => {
  await killAt(
    1,
    'addNote',
    { deckName: 'One', modelName: 'Basic', fields: { Front: 'unheard of' } },
    'addNote',
  );
  expect(await t.anki.call('findNotes', { query: 'unheard' })).toHaveLength(1);
  await t.call('undo_change', { change_id: (await t.call('list_changes')).changes[0].changeId, force: true });
  expect(await state()).toEqual(whole);
});

it('can take back all that an import had added when it was killed', async () => {
  const text = Array.from({ length: 250 }, (_, n) => `question ${n}\tanswer`).join('\n');
  const beforeSecondReply = 3;
  await killAt(beforeSecondReply, 'import_notes', { text, deck_name: 'Cut short' }, 'addNote');
  expect(await t.anki.call('findNotes', { query: '"deck:Cut short"' })).toHaveLength(200);

  const [{ changeId, warning }] = (await t.call('list_changes')).changes;
  expect(warning).toContain('in part');
  expect(await t.fail('undo_change', { change_id: changeId })).toContain('force');
  await t.call('undo_change', { change_id: changeId, force: true });
  expect(await state()).toEqual(whole);
});
