import { draft, draftFile } from '../../support/drafts';
import { fileWith, workbookWith } from '../../support/transfer';

const TRANSLATED = 'Finnish,Dutch,joki,rivier\nFinnish,Dutch,talo,huis';
const LESSONS = 'Lesson,English,Italian\n1,spoon,cucchiaio\n1,fork,forchetta\n2,cup,tazza';

describe('a guess at the front that makes nonsense', () => {
  it.each([
    [TRANSLATED, /would be "Finnish".*Give columns.*\{"Front":3,"Back":4\}/],
    [LESSONS, /the "Lesson" of its row.*\{"Front":2,"Back":3\}/],
    ['English,Polish,ladder,drabina\nPolish,English,dom,house\nGerman,English,Hund,dog', /one of "English"/],
    ['1,spoon,cucchiaio\n2,fork,forchetta\n3,cup,tazza', /a running number/],
    ['noun,cat\nnoun,dog\nnoun,cow', /Every front would be "noun"/],
  ])('is refused in %j', (text, cause) => expect(draft(text)).rejects.toThrow(cause));

  it.each([
    '1066,Hastings,England\n1215,Magna Carta,England',
    '1,uno\n2,dos\n3,tres',
    'banco,bank\nbanco,bench',
    'Front,Back\nset,a group\nset,to put\nset,ready',
  ])('is not found in %j', async (text) => expect((await draft(text)).problems).toEqual([]));
});

it.each([
  ['Word,Meaning,Remarks\ngato,cat,checked', 2, /Joined to "Back".*"Remarks".*Give columns/],
  ['Animals,\ngato,cat', 1, /"Animals" was read as a note with no back/],
  ['Word,Tags\ngato,pets\nvaca,farm', 2, /No note has a back/],
])('points out the doubtful reading of %j', async (text, line, reason) => {
  expect((await draft(text)).notices).toMatchObject([{ line, reason: expect.stringMatching(reason) }]);
});

describe('columns', () => {
  it('takes numbers, and says what it left out', async () => {
    const { rows, read } = await draft(TRANSLATED, { columns: { front: '4', Back: '3' } });
    expect(rows).toEqual([
      ['rivier', 'joki'],
      ['huis', 'talo'],
    ]);
    expect(read.columns).toEqual([
      'column 1 → left out',
      'column 2 → left out',
      'column 3 → Back',
      'column 4 → Front',
    ]);
  });

  it('takes names, which show where the header is, also for tags and deck', async () => {
    const columns = { Front: 'suomi', Back: 'Hollanti', tags: 'Viikko', deck: 'Kirja' };
    expect(await draft('Sanat\nViikko,Suomi,Hollanti,Kirja\nw1,joki,rivier,A', { columns })).toMatchObject({
      drafts: [{ fields: ['joki', 'rivier'], tags: ['w1'], deck: 'A' }],
      read: { headerLine: 2, header: ['Viikko', 'Suomi', 'Hollanti', 'Kirja'] },
    });
  });

  it('serves a list that mixes questions and gaps', async () => {
    const { rows } = await draft('x,a,b\ny,{{c1::c}},d', { columns: { Front: '2', Back: '3' } });
    expect(rows).toEqual([
      ['a', 'b'],
      ['{{c1::c}}', 'd'],
    ]);
  });

  it('keeps a first row that is like the others', async () => {
    const text = 'English,Polish,ladder,drabina\nEnglish,Polish,house,dom';
    const { rows, read } = await draft(text, { columns: { Front: '3', Back: '4' } });
    expect([rows.length, read.headerLine]).toEqual([2, 0]);
  });

  it('fails a row whose cells have moved along', async () => {
    const { problems } = await draft('a,1\nb,2\nc, d,3', { columns: { Front: '1', Back: '2' } });
    expect(problems).toMatchObject([
      { line: 3, reason: expect.stringContaining('3 cells and most others 2') },
    ]);
  });

  it.each([
    [{ Front: '9' }, /no column "9".*from 1 to 3/],
    [{ Front: '0' }, /no column "0"/],
    [{ Front: 'Englsh' }, /Did you mean "English"/],
    [{ Front: '2', Sound: '3' }, /no field "Sound".*"Front", "Back"/],
    [{ Back: '2' }, /a column for "Front"/],
  ])('refuses %j', (columns, cause) => expect(draft(LESSONS, { columns })).rejects.toThrow(cause));
});

describe('header', () => {
  it.each([
    ['Suomi,Hollanti\njoki,rivier', true, 1],
    ['question,answer\njoki,rivier', false, 2],
    ['| a | b |\n|-|-|\n| c | d |', false, 2],
    ['#html:false\n#tags column:3\nSuomi,Hollanti\njoki,rivier', true, 1],
  ])('settles %j', async (text, header, notes) =>
    expect((await draft(text, { header })).rows).toHaveLength(notes),
  );

  it('is quoted, even that of a Markdown table', async () => {
    expect((await draft('| joki | rivier |\n|-|-|\n| c | d |')).read.header).toEqual(['joki', 'rivier']);
  });
});

describe('separator', () => {
  it.each(['###', ' => ', '~', ' ', '"', '→', 'is', ';;'])('may be %j', async (separator) => {
    const { rows, problems } = await draft(`a${separator}b,c\nd${separator}e`, { separator });
    expect({ rows, problems }).toEqual({
      rows: [
        ['a', 'b,c'],
        ['d', 'e'],
      ],
      problems: [],
    });
  });

  it.each(['tab', '\\t', '\t'])('%j overrides the file', async (separator) => {
    expect((await draft('#separator:comma\na,b\tc', { separator })).rows).toEqual([['a,b', 'c']]);
  });

  it('makes a table of a Markdown list', async () => {
    const path = fileWith('a.md', '# Words\n- así↔so\n- como↔da, wie');
    expect((await draftFile(path, { separator: '↔' })).rows).toEqual([
      ['así', 'so'],
      ['como', 'da, wie'],
    ]);
  });

  it.each([
    ['red herring###a false clue\nwell, well###surprise', '"###" or "comma"'],
    ['red herring###a clue, but false\nwell, well###surprise', '"###" or "comma"'],
    ['one~uno\ntwo~dos\nthree,3~tres', '"~" or "comma"'],
    ['one => uno\ntwo => dos', '"=>"'],
  ])('is asked for in %j', (text, names) => expect(draft(text)).rejects.toThrow(`Give separator ${names}.`));

  it('is asked for when commas are in few lines', async () => {
    await expect(draft('one  uno\ntwo  dos\nwell, well  vaya')).rejects.toThrow(/Most lines.*Give separator/);
  });

  it('is not doubted for signs inside the cells', async () => {
    const { drafts } = await draft('Front,Back,Deck\na -> b,c,X::Y\nd -> e,f,X::Z');
    expect(drafts.map(({ deck }) => deck)).toEqual(['X::Y', 'X::Z']);
    expect((await draft('a,http://x.test/a\nb,http://x.test/b')).rows).toHaveLength(2);
  });
});

describe('comments', () => {
  it.each([',', ', ', '\t'])('are left out with a notice, between rows parted by %j', async (separator) => {
    const text = '# week one\ncat|gato\n# week two, "farm\ncow|vaca\n#3\n"# of legs"|four\npig|cerdo';
    const { rows, notices } = await draft(text.replaceAll('|', separator));
    expect(rows.map(([front]) => front)).toEqual(['cat', 'cow', '# of legs', 'pig']);
    expect(notices.map(({ line }) => line)).toEqual([1, 3, 5]);
  });

  it('do not start inside a cell', async () => {
    expect((await draft('a,"b\n# c"\nC#,d')).rows).toEqual([
      ['a', 'b<br># c'],
      ['C#', 'd'],
    ]);
  });
});

describe('sheet', () => {
  const sheets = {
    Cover: [['Read me']],
    Food: [
      ['', 'Word', 'Meaning'],
      ['', 'pan', 'bread'],
      ['', '', 'nothing'],
    ],
    Pets: [
      ['Word', 'Meaning'],
      ['gato', 'cat'],
    ],
  };

  it.each(['Pets', 'pets', '3'])('may be %j', async (sheet) => {
    expect(await draftFile(await workbookWith(sheets), { sheet })).toMatchObject({
      ...{ rows: [['gato', 'cat']], read: { sheet: 'Pets' }, notices: [] },
    });
  });

  it('numbers its columns as the spreadsheet does', async () => {
    const { rows } = await draftFile(await workbookWith(sheets), { columns: { Front: '3', Back: '2' } });
    expect(rows[0]).toEqual(['bread', 'pan']);
  });

  it('may be all, each with its own header', async () => {
    expect(await draftFile(await workbookWith(sheets), { sheet: 'all' })).toMatchObject({
      drafts: [
        { sheet: 'Food', line: 2 },
        { sheet: 'Food', line: 3 },
        { sheet: 'Pets', line: 2 },
      ],
      notices: [{ sheet: 'Cover' }, { sheet: 'Pets', reason: 'Taken for the header: "Word", "Meaning".' }],
    });
  });

  it('names the nearest, and the sheet that another argument does not fit', async () => {
    const path = await workbookWith(sheets);
    await expect(draftFile(path, { sheet: 'Pest' })).rejects.toThrow('"Pets"');
    await expect(draftFile(path, { sheet: 'all', columns: { Front: '3' } })).rejects.toThrow(
      'In the sheet "Pets": The table has no column "3"',
    );
  });
});

it('refuses an argument that cannot apply, and passes over blank ones', async () => {
  await expect(draft('a,b', { sheet: 'A' })).rejects.toThrow('Leave out "sheet"');
  await expect(draftFile(fileWith('a.md', 'Q: a\nA: b'), { columns: { Front: '1' } })).rejects.toThrow(
    'Leave out "columns"',
  );
  await expect(draft('a,b', { separator: '\n' })).rejects.toThrow('line break');
  const blank = { columns: {}, separator: '', sheet: '', encoding: '', header: false };
  expect((await draft('Q: a\nA: b', blank)).rows).toEqual([['a', 'b']]);
});
