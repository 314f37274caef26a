import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { DatabaseLocation } from '../../src/database/location';
import { connectClient } from '../support/client';
import { afterTest, onBothDatabases, serve, variablesFor } from './places';

// Runs when SRS_MCP is the path of an installed srs-mcp.
const command = process.env.SRS_MCP;

async function startSrsMcp(place: DatabaseLocation) {
  const variables = { MCP_TRANSPORT: 'stdio', FASTMCP_CHECK_FOR_UPDATES: 'off', ...variablesFor(place) };
  const env = { ...getDefaultEnvironment(), ...variables } as Record<string, string>;
  const peer = await connectClient(new StdioClientTransport({ command: command!, env, stderr: 'ignore' }));
  afterTest(() => peer.client.close());
  return {
    ...peer,
    json: async (tool: string, args?: object) => JSON.parse((await peer.call(tool, args)).result),
  };
}

onBothDatabases('the real srs-mcp', (newPlace) => {
  (command ? test : test.skip)('hands its database over, and takes it back', async () => {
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
});
