import { has, onOwnActions } from '../../support/anki';
import { collectionState, pictureData, study } from '../../support/history';
import { seedMany } from '../../support/managing';
import { useAnki } from '../../support/server';
import { tokensOf } from '../../support/tokens';

// What a heavy user asks for, as an assistant would go about it: a look, the write, and later the undo.

const t = useAnki();
const found = async (query: string) => (await t.anki.call('findCards', { query })).length;

type Call = (tool: string, args?: object) => Promise<any>;
const rehearsed = async (call: Call, tool: string, args: object) => {
  await call(tool, { ...args, dry_run: true });
  return call(tool, args);
};

const CHORES: Record<string, (call: Call) => Promise<any>> = {
  async 'unsuspend a tag tree'(call) {
    await call('getTags', { pattern: 'cardio' });
    const result = await rehearsed(call, 'unsuspend', { query: 'tag:step::cardio' });
    expect(await found('is:suspended')).toBe(100);
    return result;
  },
  async "double today's review limit for one deck"(call) {
    const { reviews_per_day } = await call('deck_options', { deck_name: 'Spanish' });
    const result = await call('set_deck_options', {
      deck_name: 'Spanish',
      reviews_per_day: 2 * reviews_per_day,
      scope: 'today',
    });
    expect((await t.call('deckStats', { deck: 'Spanish' })).counts.review).toBe(250);
    return result;
  },
  async 'fix a misspelling everywhere'(call) {
    const result = await rehearsed(call, 'find_replace', {
      query: 'deck:*',
      find: 'recieve',
      replace: 'receive',
    });
    expect([await found('recieve'), await found('receive')]).toEqual([0, 250]);
    return result;
  },
  async 'give a deck reverse cards'(call) {
    await call('modelNames');
    const result = await rehearsed(call, 'change_note_type', {
      query: 'deck:Spanish',
      to: 'Basic (and reversed card)',
    });
    expect(await found('deck:Spanish card:2')).toBe(250);
    return result;
  },
  async 'merge two decks'(call) {
    await call('listDecks');
    const result = await rehearsed(call, 'rename_deck', {
      deck_name: 'Medicine',
      to: 'Spanish',
      merge: true,
    });
    expect(await found('deck:Spanish')).toBe(450);
    return result;
  },
  async 'find and clear empty cards and unused media'(call) {
    const { findings } = await call('check_collection');
    expect([findings.empty_cards.count, findings.unused_media.count]).toEqual([20, 1]);
    const result = await rehearsed(call, 'clean_collection', { kinds: ['empty_cards', 'unused_media'] });
    expect([await found('note:Cloze'), await t.anki.call('getMediaFilesNames', { pattern: '*' })]).toEqual([
      20,
      [],
    ]);
    return result;
  },
};

(onOwnActions ? describe : describe.skip)('in three calls and 3,000 tokens, and undone', () => {
  beforeAll(async () => {
    await seedMany(t.anki, { deck: 'Spanish', total: 250, fields: '[f"recibir {n}", "to recieve"]' });
    await seedMany(t.anki, {
      deck: 'Medicine',
      total: 200,
      tags: '[f"step::cardio::{n % 5}" if n % 2 else "step::renal"]',
    });
    await seedMany(t.anki, { model: 'Cloze', total: 20, fields: '["{{c1::a}} {{c2::b}} " + str(n), ""]' });
    await study(t.anki, await t.anki.call('findCards', { query: 'note:Cloze' }));
    await t.anki.call('storeMediaFile', { filename: 'orphan.png', data: pictureData() });
    await t.anki.python(`
preset = col.decks.get_config(1)
preset["rev"]["perDay"] = 200
col.decks.update_config(preset)
col.sched.set_due_date(col.find_cards("deck:Spanish"), "0")
col.sched.suspend_cards(col.find_cards("deck:Medicine"))
col.find_and_replace(note_ids=col.find_notes("note:Cloze"), search="{{c2::b}}", replacement="b")`);
  });

  it.each(Object.keys(CHORES).filter((chore) => has('editing of note types') || !chore.includes('reverse')))(
    '%s',
    async (chore) => {
      const before = await collectionState(t.anki);
      const exchanges: unknown[] = [];
      const { changeId } = await CHORES[chore]!(async (tool, args) => {
        const result = await t.call(tool, args);
        exchanges.push([tool, args, result]);
        return result;
      });
      expect(exchanges.length).toBeLessThanOrEqual(3);
      expect(tokensOf(exchanges)).toBeLessThan(3000);
      await t.call('undo_change', { change_id: changeId });
      expect(await collectionState(t.anki)).toEqual(before);
    },
  );
});
