import { describeWith, itWith, onOwnActions } from '../../support/anki';
import { collectionState, lendToFilteredDeck, study, turnOnFsrs, watchSchema } from '../../support/history';
import { seedMany, writeThenUndo } from '../../support/managing';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const isAnkiConnect = !onOwnActions;
const itOnOwnActions = isAnkiConnect ? it.skip : it;
const cardsIn = async (query: string): Promise<number[]> => t.anki.call('findCards', { query });
const decksUnder = async (root: string) =>
  (await t.anki.call('deckNames')).filter((name: string) => name.startsWith(root));
const REVERSED = 'Basic (and reversed card)';

/** A studied deck with a preset of its own and, where an undo can see them, a description and a limit. */
async function seedDeck(deck: string, model = 'Basic') {
  await seedMany(t.anki, { deck, model, total: 3, fields: `[f"${deck} {n}", "back"]` });
  const cards = await cardsIn(`"deck:${deck}"`);
  await study(t.anki, cards.slice(0, 2));
  await t.anki.python(`
deck = col.decks.by_name("${deck}")
deck["conf"] = col.decks.add_config_returning_id("For ${deck}")
${isAnkiConnect ? '' : 'deck.update(desc="About it", newLimit=7)'}
col.decks.save(deck)`);
  return cards;
}

beforeAll(() => isAnkiConnect || turnOnFsrs(t.anki));

describe('rename_deck', () => {
  itOnOwnActions('takes subdecks and the preset along', async () => {
    for (const deck of ['Old', 'Old::Verbs']) await seedDeck(deck);
    await writeThenUndo(t, 'rename_deck', { deck_name: 'old', to: 'Languages::New' }, async () => {
      expect(await decksUnder('Languages')).toEqual(['Languages', 'Languages::New', 'Languages::New::Verbs']);
      expect(await t.call('deck_options', { deck_name: 'Languages::New' })).toMatchObject({
        preset: 'For Old',
        new_per_day: 7,
      });
    });
  });

  it('merges only when asked', async () => {
    for (const deck of ['A', 'A::Both', 'B', 'B::Both', ...(isAnkiConnect ? [] : ['A::Own::Deep'])])
      await seedDeck(deck);
    expect(await t.fail('rename_deck', { deck_name: 'A', to: 'b' })).toContain('merge');
    expect(await t.fail('rename_deck', { deck_name: 'A', to: 'A::Both', merge: true })).toContain(
      'into itself',
    );
    const { length } = await cardsIn('deck:A or deck:B');
    await writeThenUndo(t, 'rename_deck', { deck_name: 'A', to: 'B', merge: true }, async () => {
      expect([
        await decksUnder('A'),
        (await cardsIn('deck:B')).length,
        (await cardsIn('deck:B::Both')).length,
      ]).toEqual([[], length, 6]);
    });
  });
});

describe('delete_deck', () => {
  it('deletes a tree only when confirmed, and an undo brings back even a card whose note lived on', async () => {
    const cards = await seedDeck('Doomed', REVERSED);
    await seedDeck('Doomed::Sub');
    await t.anki.call('changeDeck', {
      cards: [(await noteOf(t.anki, (await cardOf(t.anki, cards[0]!)).note)).cards[1]],
      deck: 'Default',
    });
    expect(await t.fail('delete_deck', { deck_name: 'Doomed', confirmDeletion: false })).toContain(
      '2 decks and 8 cards',
    );
    await writeThenUndo(t, 'delete_deck', { deck_name: 'Doomed', confirmDeletion: true }, async (result) => {
      expect(result).toMatchObject({ decks_deleted: 2, cards_deleted: 8, notes_deleted: 5 });
      expect(await decksUnder('Doomed')).toEqual([]);
    });
  });

  itWith('filtered decks')("sends a filtered deck's cards home", async () => {
    await lendToFilteredDeck(t.anki, 'Lent', await seedDeck('Home'));
    const args = { deck_name: 'Lent', confirmDeletion: true };
    const check = async (result: any) => {
      expect(result).toMatchObject({ cards_deleted: 0, cards_sent_home: 3 });
      expect(await cardsIn('deck:Home -deck:filtered')).toHaveLength(3);
    };
    await (isAnkiConnect
      ? check(await t.call('delete_deck', args))
      : writeThenUndo(t, 'delete_deck', args, check));
  });
});

describeWith('filtered decks')('filtered_deck', () => {
  itOnOwnActions('builds and rebuilds one', async () => {
    await seedDeck('Exam');
    await seedDeck('Quiz');
    const args = {
      deck_name: 'Extra::Cram',
      query: 'deck:Exam',
      limit: 2,
      order: 'added',
      reschedule: false,
    };
    await writeThenUndo(t, 'filtered_deck', args, async ({ cards }) =>
      expect([cards, (await cardsIn('deck:Extra')).length]).toEqual([2, 2]),
    );
    await t.call('filtered_deck', args);
    await writeThenUndo(t, 'filtered_deck', { ...args, query: 'deck:Quiz', limit: 9 }, async () =>
      expect(await cardsIn('deck:Extra deck:Quiz')).toHaveLength(3),
    );
    expect(await t.fail('filtered_deck', { ...args, deck_name: 'Exam' })).toContain('normal deck');
    expect(await t.fail('filtered_deck', { ...args, limit: 0 })).toContain('1 to 99999');
    expect(
      (await t.call('filtered_deck', { deck_name: 'None', query: 'deck:Exm' })).changeId,
    ).toBeUndefined();
  });

  itOnOwnActions('keeps what was studied in it when it is undone', async () => {
    const [card] = await seedDeck('Kept');
    const { changeId } = await t.call('filtered_deck', { deck_name: 'Ahead', query: 'deck:Kept' });
    await study(t.anki, [card!]);
    const studied = await cardOf(t.anki, card!);
    await t.call('undo_change', { change_id: changeId });
    expect([await decksUnder('Ahead'), await cardOf(t.anki, card!)]).toEqual([[], studied]);
  });
});

it('reposition_cards brings new cards to the front, and leaves other decks alone', async () => {
  await seedMany(t.anki, {
    deck: 'Queue',
    total: 6,
    fields: '[f"q{n}", ""]',
    tags: '["first"] if n > 3 else []',
  });
  await t.anki.python(
    'col.sched.reposition_new_cards(col.find_cards("deck:Queue", order="c.id"), 1, 1, False, False)',
  );
  await writeThenUndo(t, 'reposition_cards', { query: 'tag:first' }, async (result) => {
    expect(result).toMatchObject({ moved: 2, shifted: 4 });
    const order = await t.anki.python(
      'result = [col.get_card(each).note()["Front"] for each in col.find_cards("deck:Queue", order="c.due")]',
    );
    expect(order).toEqual(['q4', 'q5', 'q0', 'q1', 'q2', 'q3']);
  });
  await writeThenUndo(t, 'reposition_cards', { query: 'tag:first', start: 500 }, async () =>
    expect(await cardsIn('prop:pos=501')).toHaveLength(1),
  );
});

describeWith('editing of note types')('change_note_type', () => {
  itOnOwnActions('gives a deck reverse cards, and keeps its history', async () => {
    const [card] = await seedDeck('Plain');
    const { reps, due } = await cardOf(t.anki, card!);
    await writeThenUndo(t, 'change_note_type', { query: 'deck:Plain', to: REVERSED }, async (result) => {
      expect(result).toMatchObject({
        updated: 3,
        cards_added: 3,
        lost: { fields: {}, cards: 0 },
        warning: expect.stringContaining('one-way'),
      });
      expect(await cardOf(t.anki, card!)).toMatchObject({ reps, due, modelName: REVERSED });
      expect(await cardsIn('deck:Plain')).toHaveLength(6);
    });
  });

  itOnOwnActions('names the text and cards that would be lost, and an undo brings them back', async () => {
    await study(t.anki, await seedDeck('Both ways', REVERSED));
    const args = {
      query: '"deck:Both ways"',
      to: 'Basic',
      field_map: { Back: 'Front' },
      template_map: { 'Card 2': 'Card 1' },
      force: true,
    };
    const { lost } = await t.call('change_note_type', { ...args, dry_run: true });
    expect(lost).toMatchObject({ fields: { Front: 3 }, cards: 3 });
    await writeThenUndo(t, 'change_note_type', args, async () =>
      expect(await cardsIn(`${args.query} front:back`)).toHaveLength(3),
    );
    expect(await t.fail('change_note_type', { ...args, field_map: { Bak: 'Front' } })).toContain('"Back"');
    expect(await t.fail('change_note_type', { ...args, field_map: { Back: 'Frnt' } })).toContain('"Front"');
  });

  itOnOwnActions('is not undone once a card that it made has been studied', async () => {
    const { note } = await seedNote(t.anki);
    const { changeId } = await t.call('change_note_type', { query: `nid:${note}`, to: REVERSED });
    await study(t.anki, (await noteOf(t.anki, note)).cards.slice(1));
    const before = await collectionState(t.anki);
    expect(await t.fail('undo_change', { change_id: changeId })).toContain('studied');
    expect(await collectionState(t.anki)).toEqual(before);
  });
});

itWith('editing of note types')(
  'adds a card template only with create, and keeps it once it has been studied',
  async () => {
    const modelName = 'Vocab';
    await t.anki.call('createModel', {
      modelName,
      inOrderFields: ['A', 'B'],
      cardTemplates: [{ Name: 'Ask', Front: '{{A}}', Back: '{{B}}' }],
    });
    await seedMany(t.anki, { model: modelName, total: 3, fields: '[f"a{n}", "b" * n]' });
    const args = { modelName, templates: { Reverse: { Front: '{{B}}', Back: '{{A}}' } }, create: true };
    expect(await t.fail('updateModelTemplates', { ...args, create: false })).toContain('set create');
    const isOneWay = await watchSchema(t.anki);
    await writeThenUndo(t, 'updateModelTemplates', args, async ({ cards_added, warning }) => {
      expect([cards_added, (await cardsIn('card:Reverse')).length, await isOneWay()]).toEqual([2, 2, true]);
      expect(warning).toContain('one-way');
    });
    const { changeId } = await t.call('updateModelTemplates', args);
    await study(t.anki, await cardsIn('card:Reverse'));
    expect(await t.fail('undo_change', { change_id: changeId })).toContain('studied cards');
  },
);
