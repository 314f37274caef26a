import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { DatabaseLocation } from '../../../src/database/location';
import { venvPython } from '../../support/anki';
import { connectClient } from '../../support/client';
import { describeIf } from '../../support/describe-if';
import { afterTest, fillWithFormat, onBothDatabases, query, serve, variablesFor } from '../../support/store';
import { allPages } from '../../support/pages';

// `npm test` installs it beside Anki's engine.
const command =
  process.env.SRS_MCP ?? join(dirname(venvPython), process.platform === 'win32' ? 'srs-mcp.exe' : 'srs-mcp');
const describeSrsMcp = describeIf(existsSync(command), `there is no ${command}, which needs Python 3.11`);

async function startSrsMcp(place: DatabaseLocation) {
  const variables = { MCP_TRANSPORT: 'stdio', FASTMCP_CHECK_FOR_UPDATES: 'off', ...variablesFor(place) };
  const env = { ...getDefaultEnvironment(), ...variables } as Record<string, string>;
  const peer = await connectClient(new StdioClientTransport({ command, env, stderr: 'ignore' }));
  afterTest(() => peer.client.close());
  return {
    ...peer,
    json: async (tool: string, args?: object) => JSON.parse((await peer.call(tool, args)).result),
  };
}

describeSrsMcp('the real srs-mcp', () => onBothDatabases('sharing', sharing));

function sharing(newPlace: () => Promise<DatabaseLocation>) {
  test('hands its database over, and takes it back', async () => {
    const place = await newPlace();
    const theirs = await startSrsMcp(place);
    const first = (await theirs.json('add_card', { front: 'Гораций', back: 'poet' })).card_id;
    const second = (await theirs.json('add_card', { front: 'second', back: 'a' })).card_id;
    await theirs.json('grade_card', { card_id: first, rating: 'easy' });

    const ours = await serve(place);
    const expectSameView = async () => {
      for (const tool of ['list_cards', 'due_cards'])
        expect((await ours.call(tool)).cards).toEqual(await theirs.json(tool));
      expect(await ours.call('stats')).toMatchObject(await theirs.json('stats'));
    };
    await expectSameView();
    expect(await ours.fronts('list_cards', { q: 'гораций' })).toEqual(['Гораций']);

    const third = await ours.add('third');
    await ours.call('grade_card', { card_id: first, rating: 'again' });
    await ours.call('suspend_card', { card_id: second });
    await expectSameView();

    expect((await theirs.json('grade_card', { card_id: first, rating: 'good' })).reps).toBe(3);
    expect((await theirs.json('grade_card', { card_id: third, rating: 'good' })).reps).toBe(1);
    await theirs.json('edit_card', { card_id: first, front: 'ÉCOLE' });
    await theirs.json('add_card', { front: 'Écolier', back: 'pupil' });
    await theirs.call('delete_card', { card_id: second });
    await expectSameView();
    expect(await ours.fronts('list_cards', { q: 'ecol' })).toEqual(['Écolier', 'ÉCOLE']);
  });

  test('goes on in a database that was upgraded from format 1, and writes behind its index', async () => {
    const place = await newPlace();
    await fillWithFormat(1, place);
    const [theirs, ours] = await Promise.all([startSrsMcp(place), serve(place)]);
    const cards = Array.from({ length: 300 }, (_, n) => ({ front: `word ${n};`, back: `mot ${n}.` }));
    const { card_ids } = await ours.call('add_cards', { cards, reversed: true });
    const cloze = await ours.call('add_card', { front: '{{c1::Quito}} is the capital of {{c2::Ecuador}}' });
    expect(await query(place, 'select card_id from ankimcp_search where slot > 1000')).toEqual([]);

    const queue = await theirs.json('due_cards', { limit: 500 });
    expect(queue).toHaveLength(500);
    expect(await theirs.json('list_cards', { limit: 500 })).toEqual(
      (await allPages(ours.call, 'list_cards', { limit: 500 })).slice(0, 500),
    );
    expect(queue.filter((card, i) => card.front === queue[i + 1]?.back)).toEqual([]);
    expect((await theirs.json('grade_card', { card_id: cloze.card_id, rating: 'easy' })).reps).toBe(1);

    const added = await theirs.json('add_card', { front: 'Who wrote Middlemarch?', back: 'George Eliot' });
    await theirs.json('edit_card', { card_id: card_ids[0], front: 'Largest moon of Saturn', back: 'Titan' });
    await theirs.call('delete_card', { card_id: card_ids[2] });
    await theirs.json('suspend_card', { card_id: card_ids[4] });
    for (const q of ['middlemarch', 'moon of', 'word 0;', 'word 1;', 'word 2;', 'quito'])
      expect((await ours.call('list_cards', { q })).cards).toEqual(await theirs.json('list_cards', { q }));
    expect(await ours.call('stats')).toMatchObject(await theirs.json('stats'));

    const similarTo = async (front: string, back: string) =>
      (await ours.call('add_card', { front, back, dry_run: true })).similar?.map((card) => card.card_id);
    expect(await similarTo('Middlemarch: who wrote it?', 'George Eliot')).toEqual([added.card_id]);
    expect(await similarTo("Saturn's largest moon", 'Titan')).toEqual([card_ids[0]]);
    expect(await similarTo('word 1;', 'mot 1.')).toEqual([card_ids[3]]);
  });
}
