import { onStore } from '../../support/anki';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { fileWith, zipWith } from '../../support/transfer';

// Text that is made to stall or kill a parser. The threads run what `npm run build` made.

const t = useAnki();

const SIBLINGS = `<style>h2${' ~ p'.repeat(8)} { display: none }</style>${'<p>word</p>'.repeat(100)}`;
const NESTED_HAS = `<style>${'div:has('.repeat(9)}u${')'.repeat(9)} { display: none }</style>${'<div>x'.repeat(100)}`;
const DEEP = `${'<div>'.repeat(200_000)}bottom`;
const UNREADABLE = expect.stringContaining('too intricate');

/** The result of a call that is long enough for several pings, which must not wait for it. */
async function whilePinging<T>(call: Promise<T>): Promise<T> {
  let [answered, isOver] = [0, false];
  const end = () => (isOver = true);
  call.then(end, end);
  while (!isOver) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    await t.client.ping();
    answered++;
  }
  expect(answered).toBeGreaterThan(10);
  return call;
}

async function cardWith(deck: string, Front: string, Back = 'back') {
  await seedNote(t.anki, { deck, fields: { Front, Back } });
  return Math.max(...(await t.anki.call('findCards', { query: `deck:${deck}` })));
}

describe('a card that cannot be read', () => {
  it('is named as such in a list, beside those that can', async () => {
    for (const front of ['before', SIBLINGS, NESTED_HAS, `again ${SIBLINGS}`, 'after'])
      await cardWith('Mixed', front);
    const { cards } = await whilePinging(t.call('get_cards', { query: 'deck:Mixed', card_state: 'new' }));
    expect(cards.map(({ front }) => front)).toEqual(['before', UNREADABLE, UNREADABLE, UNREADABLE, 'after']);
  });

  it('keeps its question, and comes with its fields to judge by', async () => {
    const card_id = await cardWith('Deep', 'asked', DEEP);
    const { card } = await whilePinging(t.call('present_card', { card_id, show_answer: true }));
    expect(card).toMatchObject({ front: 'asked', back: UNREADABLE, fields: { Back: 'bottom' } });
    expect(card.warning).toMatch(/takes more than the limit/);
  });

  (onStore ? it.skip : it)('moves to the store whole, with its deck', async () => {
    await cardWith('Moving', `moving ${SIBLINGS}`);
    await cardWith('Moving', 'sound');
    expect((await t.call('transfer_cards', { to: 'store', query: 'deck:Moving' })).moved).toBe(2);
    const { notes } = await t.call('notesInfo', { source: 'store', query: 'deck:Moving' });
    expect(notes.map(({ fields }) => fields.Front.value).sort()).toEqual([`moving ${SIBLINGS}`, 'sound']);
    expect(await t.rows.find('intricate')).toMatchObject([{ deck: 'Moving' }]);
  });

  it('still gives the words of its fields, and is exported whole', async () => {
    await cardWith('Words', `<div>one</div>${SIBLINGS}`, `${'\\('.repeat(1000)}<br>${NESTED_HAS}`);
    const { notes } = await t.call('notesInfo', { query: 'deck:Words', plain: true });
    expect(notes[0].fields.Front).toBe(['one', ...Array(100).fill('word')].join('\n'));
    const { path } = await t.call('export_notes', { query: 'deck:Words', format: 'markdown' });
    expect(await t.call('import_notes', { path })).toMatchObject({ created: 0, skipped: 1, failed: 0 });
  });

  it('is shown without a drawing that takes too long to paint', async () => {
    const filter = `<filter id="f">${'<feTurbulence baseFrequency=".9" numOctaves="500"/>'.repeat(50)}</filter>`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99">${filter}<rect width="99" height="99" filter="url(#f)"/></svg>`;
    const card_id = await cardWith('Drawn', `what? <img src="data:image/svg+xml;base64,${btoa(svg)}">`);
    const { card } = await whilePinging(t.call('present_card', { card_id }));
    expect(card).toMatchObject({ front: 'what? [image]', warning: expect.stringMatching(/not sent.*limit/) });
  });

  it('is shown without a drawing whose lettering would be blank', async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><text y="50">猫</text></svg>';
    const src = `data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`;
    const { card } = await t.call('present_card', {
      card_id: await cardWith('Lettered', `read <img src="${src}">`),
    });
    expect(card.warning).toMatch(/not sent: its lettering/);
  });

  it('is passed over in a sitting of text alone', async () => {
    for (const front of [`spoken ${SIBLINGS}`, 'plain']) await cardWith('Spoken', front);
    expect((await t.call('next_card', { deck_name: 'Spoken', text_only: true })).card.front).toBe('plain');
  });

  it('has no preview when its gaps multiply, and its neighbour has', async () => {
    const Text = Array.from({ length: 20_000 }, (_, at) => `{{c${(at % 400) + 1}::x}}`).join(' ');
    const notes = [{ fields: { Text } }, { fields: { Text: '{{c1::fine}} too' } }];
    const result = await t.call('addNotes', {
      deckName: 'Default',
      modelName: 'Cloze',
      notes,
      dry_run: true,
    });
    expect(JSON.stringify(result)).toMatch(/too intricate to preview.*\[\.\.\.\] too/);
  });
});

describe('a list', () => {
  const workbook = (sheet: string, { tabs = 1, strings = '' } = {}) =>
    zipWith('Book.xlsx', {
      'xl/workbook.xml': `<workbook>${Array.from({ length: tabs }, (_, at) => `<sheet name="${at}" r:id="a"/>`).join('')}</workbook>`,
      'xl/_rels/workbook.xml.rels': '<Relationships><Relationship Id="a" Target="a.xml"/></Relationships>',
      'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
      'xl/a.xml': `<worksheet>${sheet}</worksheet>`,
    });
  const outline = Array.from({ length: 1500 }, (_, at) => `${'\t'.repeat(at)}- level ${at} #card`).join('\n');
  const sharedRows = '<row><c t="s"><v>0</v></c><c><v>1</v></c></row>'.repeat(50_000);

  it.each([
    ['an outline 1,500 deep', () => fileWith('deep.md', outline), /Line 101 lies more than 100 levels deep/],
    ['200,000 columns', () => fileWith('wide.csv', `${'a,'.repeat(200_000)}a\nb,c`), /200001 columns/],
    ['a million nested tags', () => workbook('<a>'.repeat(1_000_000)), /nested more than 100 deep/],
    ['2,000 tabs on one sheet', () => workbook(sharedRows, { tabs: 2000 }), /two of its tabs name one sheet/],
    [
      'one long string in every row',
      () => workbook(sharedRows, { strings: `<si><t>${'long '.repeat(6000)}</t></si>` }),
      /characters in its cells, and the limit is 55000000/,
    ],
  ])('with %s is refused', async (_, file, cause) => {
    expect(await t.fail('import_notes', { path: await file() })).toMatch(cause);
  });

  it('with rows that a spreadsheet padded to its full width is read', async () => {
    const text = ['uno,one', 'dos,two'].map((row) => row + ','.repeat(16_382)).join('\n');
    expect(await t.call('import_notes', { text, separator: ',', dry_run: true })).toMatchObject({
      created: 2,
    });
  });

  it('with 400,000 spaces is read', async () => {
    const text = `Q: far${' '.repeat(400_000)}apart\nA: yes\n\nQ: near\nA: too`;
    expect(await t.call('import_notes', { text, dry_run: true })).toMatchObject({ created: 2, failed: 0 });
  });

  it('that is large enough for a thread is read as any other, and refused in the same words', async () => {
    const text = `uno,${'one '.repeat(600_000)}\ndos,two`;
    const request = { path: fileWith('large.csv', text), dry_run: true };
    expect(await t.call('import_notes', { ...request, separator: ',' })).toMatchObject({ created: 2 });
    expect(await t.fail('import_notes', { ...request, sheet: 'a' })).toMatch(/^Leave out "sheet"/);
  });
});

it('a heap of accents is refused, in an argument and in a file', async () => {
  const heap = `a${'\u0301\u0323'.repeat(300_000)}`;
  const calls: [string, object][] = [
    ['addNote', { deckName: 'Default', modelName: 'Basic', fields: { Front: heap, Back: 'b' } }],
    ['import_notes', { path: fileWith('heap.csv', `a,b\nc,${heap}`), separator: ',' }],
  ];
  for (const [tool, args] of calls) expect(await t.fail(tool, args)).toContain('more than 1000 accents');
});

it('a Markdown field that takes too long fails its own note alone', async () => {
  const notes = ['\\(a'.repeat(300_000), 'fine'].map((Back, at) => ({
    fields: { Front: `slow ${at}`, Back },
  }));
  const request = { deckName: 'Default', modelName: 'Basic', format: 'markdown', notes };
  const result = await whilePinging(t.raw('addNotes', request));
  expect(result.content[0].text).toMatch(/A Markdown field takes more than the limit/);
});
