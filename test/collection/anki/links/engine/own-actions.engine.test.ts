import { cardOf, seedNote } from '../../../../support/seed';
import { startTestServer, useAnki } from '../../../../support/server';

const t = useAnki();

it('lists no tool that the desktop lacks', async () => {
  const desktop = await startTestServer({ ANKI_COLLECTION: 'false' });
  const extra = t.tools.filter((tool) => !desktop.tools.some(({ name }) => name === tool.name));
  await desktop.stop();
  expect(extra.map(({ name }) => name)).toEqual([]);
});

it('reports no note of a batch as added when the disk fills in the middle of it', async () => {
  const limitPages = (pages: string) => t.anki.python(`col.db.scalar(f"pragma max_page_count = {${pages}}")`);
  await limitPages(`col.db.scalar('pragma page_count') + 3`);
  const notes = ['fits', 'too large '.repeat(50_000), 'fits too'].map((Front) => ({ fields: { Front } }));
  const { content } = await t.raw('addNotes', { deckName: 'Default', modelName: 'Basic', notes });
  await limitPages('10**9');
  expect(content[0].text).toContain('is full or cannot be written');
  expect(JSON.parse(content[0].text)).toMatchObject({ created: 0, failed: 3 });
  expect(await t.anki.call('findNotes', { query: 'fits*' })).toEqual([]);
});

describe('bury_cards', () => {
  const queues = (...cards: number[]) =>
    Promise.all(cards.map(async (card) => (await cardOf(t.anki, card)).queue));

  it('buries and unburies, leaves suspended cards alone, and counts what changed', async () => {
    const [{ card }, { card: other }, { card: suspended }] = [
      await seedNote(t.anki),
      await seedNote(t.anki),
      await seedNote(t.anki),
    ];
    await t.anki.call('suspend', { cards: [suspended] });

    expect(await t.call('bury_cards', { cards: [card, card, suspended] })).toMatchObject({
      cardsChanged: 1,
      unchanged: [],
      suspended: [suspended],
    });
    expect(await queues(card, other, suspended)).toEqual([-3, 0, -1]);
    expect(await t.call('bury_cards', { cards: [card] })).toMatchObject({
      cardsChanged: 0,
      unchanged: [card],
    });

    expect(await t.call('bury_cards', { cards: [card, other, suspended], unbury: true })).toMatchObject({
      cardsChanged: 1,
      unchanged: [other],
      suspended: [suspended],
    });
    expect(await queues(card, other, suspended)).toEqual([0, 0, -1]);
  });

  it('names an unknown card and buries none', async () => {
    const { card } = await seedNote(t.anki);
    expect(await t.fail('bury_cards', { cards: [card, 42] })).toContain('No card has the id 42');
    expect(await queues(card)).toEqual([0]);
  });
});

describe('optimize_fsrs', () => {
  // Everything that saving deck options could disturb.
  const STATE = `
    screen = col.decks.get_deck_configs_for_update(col.decks.id_for_name("Forgetful"))
    result = {
        "params": {entry.config.name: list(getattr(entry.config.config, "fsrs_params_6", entry.config.config.fsrs_params_5)) for entry in screen.all_config},
        "stabilities": col.db.list("select extract_fsrs_variable(data, 's') from cards where reps > 0"),
        "rest": {
            "switches": [screen.fsrs, screen.new_cards_ignore_review_limit, screen.card_state_customizer],
            "decks": {deck["id"]: {**deck, "mod": 0, "usn": 0, "reviewLimitToday": 0} for deck in col.decks.all()},
            "today": screen.current_deck.limits.review_today_active,
            "due": col.db.all("select id, due, ivl from cards"),
            "log": col.db.scalar("select count() from revlog"),
        },
    }`;

  beforeAll(() =>
    t.anki.python(`
      import random, time
      from anki.decks import UpdateDeckConfigs
      random.seed(1)
      deck = col.decks.get(col.decks.id("Forgetful"))
      deck.update(conf=col.decks.add_config_returning_id("Own"), newLimit=7, desiredRetention=85)
      col.decks.save(deck)
      rows = []
      for n in range(300):
          note = col.new_note(col.models.by_name("Basic"))
          note["Front"] = f"word {n}"
          col.add_note(note, deck["id"])
          day = -100
          for step, gap in enumerate([0, 1, 3, 8, 20, 40]):
              day += gap
              ease = 3 if step == 0 or random.random() < 0.55 else 1
              rows.append((int((time.time() + day * 86400) * 1000) + n, note.card_ids()[0], ease, gap, min(step, 1)))
      col.db.executemany("insert or ignore into revlog values (?, ?, -1, ?, 5, ?, 2500, 4000, ?)", rows)
      col.db.execute("update cards set type = 2, queue = 2, ivl = 30, due = 2, reps = 6, factor = 2500 where did = ?", deck["id"])
      screen = col.decks.get_deck_configs_for_update(deck["id"])
      own = next(entry.config for entry in screen.all_config if entry.config.name == "Own")
      col.decks.update_deck_configs(UpdateDeckConfigs(
          target_deck_id=deck["id"], configs=[own], limits=screen.current_deck.limits, fsrs=True,
          new_cards_ignore_review_limit=True, card_state_customizer="// mine"))
      deck = col.decks.get(deck["id"])
      deck["reviewLimitToday"] = {"limit": 3, "today": 99}
      col.decks.save(deck)`),
  );

  it('reports the fit of each preset and saves nothing', async () => {
    const before = await t.anki.python(STATE);
    const { presets, fsrsEnabled } = await t.call('optimize_fsrs');
    expect(fsrsEnabled).toBe(true);
    expect(presets).toMatchObject([
      { name: 'Default', decks: ['Default'], status: 'too_few_reviews', before: null },
      { name: 'Own', decks: ['Forgetful'], status: 'can_improve', reviews: 1500 },
    ]);
    expect(presets[1].after.logLoss).toBeLessThan(presets[1].before.logLoss);
    expect(await t.anki.python(STATE)).toEqual(before);
  });

  it('with apply, saves the parameters and new memory states, and nothing else', async () => {
    const before = await t.anki.python(STATE);
    const { presets, changeId } = await t.call('optimize_fsrs', { deck_name: 'forgetful', apply: true });
    expect(presets).toMatchObject([{ name: 'Own', status: 'saved' }]);
    const isFsrs5 = await t.anki.python('import anki.buildinfo\nresult = anki.buildinfo.version < "25.03"');
    expect(presets[0].params).toHaveLength(isFsrs5 ? 19 : 21);

    const after = await t.anki.python(STATE);
    expect(after.params).toEqual({ Default: [], Own: presets[0].params });
    expect(after.stabilities).not.toContain(null);
    expect(after.stabilities).not.toEqual(before.stabilities);
    expect(after.rest).toEqual(before.rest);
    expect((await t.call('optimize_fsrs', { deck_name: 'Forgetful' })).presets[0].status).toBe(
      'already_optimal',
    );

    await t.call('undo_change', { change_id: changeId });
    expect(await t.anki.python(STATE)).toEqual(before);
  });

  it('suggests the deck that was meant', async () => {
    expect(await t.fail('optimize_fsrs', { deck_name: 'Forgetfull' })).toContain('Did you mean "Forgetful"');
  });
});
