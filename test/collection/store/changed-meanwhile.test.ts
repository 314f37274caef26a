import { onBothDatabases, query, serve } from '../../support/store';

onBothDatabases('the store', (newPlace) => {
  test('lets neither a change nor an undo overwrite what another program has just written', async () => {
    const place = await newPlace();
    const server = await serve(place);
    const added = await server.call('add_cards', {
      cards: ['a', 'b'].map((front) => ({ front, back: 'x' })),
    });
    const [card_id] = await server.rows.ids();

    const editedMeanwhile = (back: string) => {
      const call = server.store.call.bind(server.store) as (...args: unknown[]) => Promise<never>;
      let editing: Promise<unknown> | undefined;
      jest.spyOn(server.store, 'call').mockImplementation((async (name: string, params: unknown) => {
        const result = await call(name, params);
        if (name === 'notesInfo')
          await (editing ??= query(place, `update cards set back = '${back}' where card_id = ${card_id}`));
        return result;
      }) as never);
    };

    editedMeanwhile('theirs');
    expect(await server.call('undo_change', { change_id: added.changeId })).toMatchObject({
      restored: '1 note',
      warning: expect.stringContaining('has changed since'),
    });
    jest.restoreAllMocks();
    editedMeanwhile('theirs again');
    expect(await server.fail('edit_card', { card_id, back: 'ours' })).toContain('has just been changed');
    expect(await query(place, 'select back from cards')).toEqual([{ back: 'theirs again' }]);
  });
});
