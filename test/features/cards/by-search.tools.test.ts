import { has, onOwnActions } from '../../support/anki';
import { collectionState, study, turnOnFsrs } from '../../support/history';
import { seedMany, writeThenUndo } from '../../support/managing';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { tokensOf } from '../../support/tokens';

const t = useAnki();
const isAnkiConnect = !onOwnActions;
const found = async (query: string) => (await t.anki.call('findCards', { query })).length;
const REVERSED = 'Basic (and reversed card)';

let notes: number[];
beforeAll(async () => {
  notes = await seedMany(t.anki, {
    deck: 'Step One',
    model: REVERSED,
    total: 30,
    tags: '[f"step::part{n % 3}"]',
  });
  await seedNote(t.anki, { deck: 'Other', tags: ['stepping'] });
});

describe('a write by search', () => {
  const query = 'tag:step';
  const WRITES: [tool: string, args: object, matched: number, after: string, cards: number][] = [
    ['suspend', {}, 60, 'is:suspended', 60],
    ['set_flag', { flag: 3 }, 60, 'flag:3', 60],
    ['setDueDate', { days: '2' }, 60, 'prop:due=2', 60],
    ['changeDeck', { deck: 'Other' }, 60, 'deck:Other', 61],
    ['addTags', { tags: 'seen' }, 30, 'tag:seen', 60],
    ['removeTags', { tags: 'step::part1' }, 30, query, 40],
    [
      'replaceTags',
      { tagToReplace: 'step', replaceWithTag: 'exam::step', children: true },
      30,
      'tag:exam::step::part2',
      20,
    ],
    ['deleteNotes', { confirmDeletion: true }, 30, 'deck:*', 1],
  ];
  if (!isAnkiConnect) WRITES.push(['bury_cards', {}, 60, 'is:buried', 60]);

  it.each(WRITES)(
    '%s changes the matches, says little and is undone',
    async (tool, args, matched, after, cards) => {
      await writeThenUndo(t, tool, { ...args, query }, async (result) => {
        expect([result.matched, await found(after)]).toEqual([matched, cards]);
        expect(JSON.stringify(result).match(/\b\d{13}\b/g)?.length ?? 0).toBeLessThanOrEqual(20);
      });
    },
  );

  it('unsuspends a tag tree, and resets cards', async () => {
    await t.call('setDueDate', { query, days: '5' });
    await t.call('suspend', { query: 'deck:*' });
    await writeThenUndo(t, 'unsuspend', { query }, async ({ cardsChanged }) =>
      expect([cardsChanged, await found('is:suspended')]).toEqual([60, 1]),
    );
    await t.call('unsuspend', { query: 'deck:*' });
    expect(await t.call('forgetCards', { query })).toMatchObject({ matched: 60, cardsAffected: 60 });
    expect(await found('is:new')).toBe(61);
  });

  it('changes nothing for a search that is blank, rejected, given with ids or without a match', async () => {
    const before = await collectionState(t.anki);
    for (const [tool, args] of WRITES) {
      const ids = /Tags|Notes/.test(tool) ? { notes } : { cards: notes };
      expect(await t.fail(tool, { ...args, query: ' ' })).toContain('query is blank');
      expect(await t.fail(tool, { ...args, query: 'tag:a) or (deck:*' })).toContain('Invalid search');
      expect(await t.fail(tool, { ...args, ...ids, query })).toContain('not both');
      expect(await t.fail(tool, args)).toContain('or query');
      const none = await t.call(tool, { ...args, query: 'deck:Othr' });
      expect([none.matched, none.changeId, none.message]).toEqual([
        0,
        undefined,
        expect.stringContaining('"Other"'),
      ]);
    }
    expect(await collectionState(t.anki)).toEqual(before);
  });

  it('moves a tag tree within itself', async () => {
    const { note } = await seedNote(t.anki, { tags: ['x', 'x::y', 'x::y::y', 'xy'] });
    await t.call('replaceTags', { notes: [note], tagToReplace: 'x', replaceWithTag: 'x::y', children: true });
    expect((await noteOf(t.anki, note)).tags).toEqual(['x::y', 'x::y::y', 'x::y::y::y', 'xy']);
  });
});

describe('says what would otherwise pass unnoticed', () => {
  it('note ids in the place of card ids', async () => {
    const { note } = await seedNote(t.anki, { model: REVERSED });
    await t.anki.python(`
col.db.execute("update notes set id = 77 where id = ${note}")
col.db.execute("update cards set nid = 77, id = 77 + ord where nid = ${note}")`);
    expect((await t.call('unsuspend', { cards: [77] })).warning).toMatch(/note ids.*query/);
    expect((await t.call('unsuspend', { cards: [77, 78] })).warning).toBeUndefined();
    expect(await t.fail('unsuspend', { cards: [5] })).toContain('query');
  });

  it('the parent of a tag tree', async () => {
    const result = await t.call('replaceTags', { notes, tagToReplace: 'step', replaceWithTag: 'stage' });
    expect([result.notesAffected, result.message]).toEqual([0, expect.stringContaining('children')]);
  });

  it.each([
    ['deck:Othr', 'no deck "Othr". Did you mean "Other"'],
    ['is:new deck:"Step Oen"', '"Step One"'],
    ['deck:Step One', 'double quotes'],
    ['"note:Clze"', '"Cloze"'],
    ['(frnt:cat or frnt:dog)', 'no field "frnt". Did you mean "Front"'],
    ['tag:steping', '"stepping"'],
  ])('a misspelt name in %s', async (query, hint) => {
    expect((await t.call('findNotes', { query })).message).toContain(hint);
  });

  it('and blames no name that exists', async () => {
    const { message } = await t.call('findNotes', { query: 'deck:other tag:step front:zzz' });
    expect(message).not.toContain('There is no');
  });

  it('FSRS memory while FSRS is off, and an interval that FSRS overwrites', async () => {
    await turnOnFsrs(t.anki);
    const { card } = await seedNote(t.anki, { deck: 'Overdue' });
    await study(t.anki, [card]);
    await t.anki.python(`
card = col.get_card(${card})
card.ivl, card.due, card.last_review_time = 310, col.sched.today - 53, card.last_review_time - 363 * 86400
col.update_card(card)`);
    const args = { cards: [card], days: '3' };
    expect((await t.call('setDueDate', { ...args, dry_run: true })).intervalOverwritten).toBe(true);
    expect((await t.call('setDueDate', args)).intervalOverwritten).toBe(true);
    expect((await cardOf(t.anki, card)).interval).not.toBe(310);

    if (!has('SM-2')) return;
    await t.anki.python('col.set_config("fsrs", False)');
    expect((await t.call('setDueDate', { ...args, days: '9' })).intervalOverwritten).toBe(false);
    expect((await t.call('deckStats', { deck: 'Overdue' })).message ?? '').not.toContain('scheduled by FSRS');
  });

  it('an empty period, a streak that waits for today, and new cards beside a forecast', async () => {
    expect((await t.call('review_stats', { start_date: '2099-01-01' })).reviews_by_day).toEqual([]);
    const { card } = await seedNote(t.anki, { deck: 'Streak', tags: ['streak'] });
    await t.anki.python(`
for day in range(1, 11):
    col.db.execute("insert into revlog values (?, ${card}, -1, 3, 1, 1, 2500, 900, 1)", (col.sched.day_cutoff - 86400 * day - 43200) * 1000)`);
    const { summary, message } = await t.call('review_stats', {
      query: 'tag:streak',
      start_date: '2020-01-01',
    });
    expect([summary.streak, summary.total_reviews, message]).toEqual([
      0,
      10,
      expect.stringContaining('10 days'),
    ]);
    expect((await t.call('deckStats', { deck: 'Step One' })).message).toContain('leaves out 60 new cards');
  });
});

describe('a read by search', () => {
  it('narrows the lists of cards', async () => {
    expect((await t.call('get_cards', { card_state: 'new', query: 'tag:step::part0' })).total).toBe(20);
    await t.anki.python(`col.db.execute("update cards set lapses = 2 where nid in (${notes.slice(0, 2)})")`);
    expect((await t.call('weak_cards', { query: 'tag:step::part0' })).total).toBe(2);
  });

  it("narrows today's queue, and gives a due card's date", async () => {
    const { card, note } = await seedNote(t.anki, { deck: 'Dated' });
    const cutoff = await t.anki.python('result = col.sched.day_cutoff');
    const dateIn = (days: number) => new Date((cutoff + (days - 1) * 86_400) * 1000).toLocaleDateString('sv');
    const { scheduled } = await t.call('setDueDate', { cards: [card], days: '6' });
    expect(scheduled[0].due_date).toBe(dateIn(6));
    await t.call('setDueDate', { cards: [card], days: '0' });
    const query = `nid:${note}`;
    expect((await t.call('get_cards', { query })).cards[0].due_date).toBe(dateIn(0));
    for (const tool of ['next_card', 'study'])
      expect(await t.call(tool, { query })).toMatchObject({
        card: { cardId: card },
        remaining: { new: 0, learning: 0, review: 1 },
      });
    expect((await t.call('rate_card', { card_id: card, rating: 4, next: true })).next.card).toBeNull();
  });

  it('gives the wanted fields as text, in pages under 10,000 tokens', async () => {
    const dense =
      '__import__("base64").b64encode(__import__("os").urandom(30_000 if n == 0 else 2000)).decode()';
    const mined = await seedMany(t.anki, {
      deck: 'Mining',
      total: 20,
      fields: `[f"<b>語{n}</b> &amp;", ${dense}]`,
    });
    const cheap = await t.call('notesInfo', { query: 'deck:Mining', fields: ['front'], plain: true });
    expect(cheap.notes).toEqual(
      mined.map((noteId, n) => ({ noteId, fields: { Front: expect.stringMatching(`^\\**語${n}\\** &$`) } })),
    );

    const seen: number[] = [];
    while (seen.length < mined.length) {
      const page = await t.call('notesInfo', { query: 'deck:Mining', offset: seen.length });
      expect(tokensOf(page)).toBeLessThan(10_000);
      expect(page.notes[0].fields.Back.value.includes('[cut')).toBe(seen.length === 0);
      seen.push(...page.notes.map(({ noteId }) => noteId));
    }
    expect(seen).toEqual(mined);
    expect((await t.call('notesInfo', { notes: mined })).message).toContain('plain');
    expect(await t.fail('notesInfo', { notes: mined, fields: ['Frnt'] })).toContain('"Front"');
  });
});
