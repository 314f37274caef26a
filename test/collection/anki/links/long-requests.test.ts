import { range } from 'es-toolkit';
import { useAnki } from '../../../support/server';

describe.each(['old', 'oct'] as const)("on AnkiConnect's release %s", (addon) => {
  const t = useAnki({ target: 'connect', addon });

  it('250 calls of one moment all run, in order, in requests as long as it takes', async () => {
    const names = range(250).map((at) => `Deck ${at}`);
    const ids = await Promise.all(names.map((deck) => t.collection.call('createDeck', { deck })));
    const decks = await t.anki.call('deckNamesAndIds');
    expect(ids).toEqual(names.map((name) => decks[name]));
    expect(Math.max(...t.anki.front.requests.map(({ actions }) => actions.length))).toEqual(
      addon === 'old' ? 250 : 99,
    );
  });
});
