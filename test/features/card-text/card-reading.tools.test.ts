import { bluePng } from '../../support/pictures';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { imagesOf, makeDue, seedBasic } from '../../support/study';
import { seedModel, storeFile } from '../../support/view';

const t = useAnki();

async function seed(name: string, front: string, css = '', back?: string) {
  const model = await seedModel(t.anki, name, front, css, back);
  return (await seedNote(t.anki, { deck: name, model, fields: { Front: 'Capital?', Back: 'Lima' } })).card;
}

describe('without a browser', () => {
  it('a sheet in the media folder hides the answer from every tool', async () => {
    await storeFile(t.anki, '_outer.css', '@import "_inner.css";');
    await storeFile(t.anki, '_inner.css', '.key { display: none }');
    const card_id = await seed(
      'Imported',
      '{{Front}} <span class=key>{{Back}}</span>',
      '@import url(_outer.css);',
    );
    await makeDue(t.anki, [card_id]);
    const note = {
      deckName: 'Imported',
      modelName: 'Imported',
      fields: { Front: 'Capital? ', Back: 'Lima' },
    };
    const fronts = [
      (await t.call('present_card', { card_id })).card,
      (await t.call('next_card', { deck_name: 'Imported' })).card,
      ...(await t.call('get_due_cards', { deck_name: 'Imported' })).cards,
      ...(await t.call('addNote', { ...note, allowDuplicate: true, dry_run: true })).cards,
    ].map(({ front }) => front);
    expect(fronts).toEqual(Array(4).fill('Capital?'));
  });

  it("a template's logo makes no picture card", async () => {
    await storeFile(t.anki, 'brand.png', bluePng(8, 8));
    const cardId = await seed(
      'Logo',
      '{{Front}}<img id=pic src="brand.png"><img src="_brand.png">',
      '#pic { opacity: 0 }',
    );
    const result = await t.raw('next_card', { deck_name: 'Logo', text_only: true });
    expect(result.structuredContent.card).toMatchObject({ cardId, front: 'Capital?' });
    expect(imagesOf(result)).toEqual([]);
  });

  it('scripts are mentioned, and the fields come with the answer', async () => {
    const card_id = await seed(
      'Scripted',
      '{{Front}}<script>1</script>',
      '',
      '<script>document.write("{{Back}}")</script>',
    );
    const { card } = await t.call('present_card', { card_id });
    expect(card.warning).toContain('scripts were not run');
    expect(JSON.stringify(card)).not.toContain('Lima');
    expect((await t.call('present_card', { card_id, show_answer: true })).card.fields.Back).toBe('Lima');

    const list = await t.call('get_due_cards', { deck_name: 'Scripted', include_new: true });
    expect(list).toMatchObject({ cards: [{ scripted: true }], message: expect.stringContaining('scripts') });
  });

  it('a picture under a mask is held back until the answer', async () => {
    await storeFile(t.anki, 'labelled.png', bluePng(80, 80));
    const mask = '<div style="position:absolute;top:0;width:40px;height:80px;background:red"></div>';
    const card_id = await seedBasic(
      t.anki,
      `<div style="position:relative"><img src="labelled.png">${mask}</div>`,
    );
    const result = await t.raw('present_card', { card_id });
    expect(imagesOf(result)).toEqual([]);
    expect(result.structuredContent.card.warning).toContain('lies on it');
    expect(imagesOf(await t.raw('present_card', { card_id, show_answer: true }))).toHaveLength(1);
  });
});
