import { onBothDatabases, query, serve } from '../../support/store';

onBothDatabases('the store', (newPlace) => {
  test('lets neither a change nor an undo overwrite what another program has just written', async () => {
    const place = await newPlace();
    const server = await serve(place);
    const added = await server.call('add_cards', {
      cards: ['a', 'b'].map((front) => ({ front, back: 'x' })),
    });
    const [card_id] = await server.store.ids({});
    const editedBefore = (method: 'edit' | 'replace', back: string) => {
      const write = server.store[method].bind(server.store) as (...args: unknown[]) => Promise<never>;
      jest.spyOn(server.store, method).mockImplementationOnce(async (...args: unknown[]) => {
        await query(place, `update cards set back = '${back}' where card_id = ${card_id}`);
        return write(...args);
      });
    };

    editedBefore('replace', 'theirs');
    expect(await server.call('undo_change', { change_id: added.changeId })).toMatchObject({
      restored: '1 store card',
      warning: expect.stringContaining(`${card_id}`),
    });
    editedBefore('edit', 'theirs again');
    expect(await server.fail('edit_card', { card_id, back: 'ours' })).toContain(`store card ${card_id}`);
    expect(await query(place, 'select back from cards')).toEqual([{ back: 'theirs again' }]);
  });
});
