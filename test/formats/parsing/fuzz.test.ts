import { join } from 'node:path';
import fc from 'fast-check';
import { AnkiPackage } from '../../../src/collection';
import { InputError } from '../../../src/errors';
import { read as readDocument } from '../../../src/formats/documents/jobs';
import { SHORT_CHARACTERS, TooIntricateError, watched } from '../../../src/watchdog';
import { root } from '../../support/folders';
import { ALWAYS_QUICK, LIMITED, PIECES, QUICK_IF_SHORT } from '../../support/fuzz';
import { propertyRuns } from '../../support/property';
import { startTestServer, type TestServer } from '../../support/server';
import { fileWith, zipWith } from '../../support/transfer';

// A parser may refuse any text, but only with an `InputError`, and must come to an end.

/** Ten times and more what sound code takes, and far less than a parser that has gone quadratic. */
const STALLED_MS = 2000;
const LONG_CHARACTERS = 200_000;

const soup = (pieces: string[], maxLength: number, minLength = 0) =>
  fc.array(fc.constantFrom(...pieces), { minLength, maxLength, size: 'max' }).map((some) => some.join(''));
/** A few pieces, repeated between a start and an end, are what makes a pattern backtrack. */
const pumps = (pieces: string[]) => fc.tuple(soup(pieces, 3), soup(pieces, 3, 1), soup(pieces, 2));
const pumped = ([start, middle, end]: string[], length: number) =>
  start + middle!.repeat(length / middle!.length) + end;

function survives(read: (text: string) => unknown, text: string) {
  try {
    watched(() => read(text), STALLED_MS);
  } catch (error) {
    if (error instanceof TooIntricateError || !(error instanceof InputError)) throw error;
  }
}

const everyParser = Object.entries({ ...LIMITED, ...QUICK_IF_SHORT, ...ALWAYS_QUICK });

it.each(everyParser)('%s reads or refuses any text', (_, [pieces, read]) => {
  fc.assert(
    fc.property(soup(pieces, 40), (text) => survives(read, text)),
    propertyRuns(100),
  );
});

it.each(Object.entries(QUICK_IF_SHORT))('%s does not stall on short text', (_, [pieces, read]) => {
  const property = fc.property(pumps(pieces), (pump) => survives(read, pumped(pump, SHORT_CHARACTERS)));
  fc.assert(property, propertyRuns(30));
});

it.each(Object.entries(ALWAYS_QUICK))('%s does not stall on long text', (_, [pieces, read]) => {
  const property = fc.property(pumps(pieces), (pump) => survives(read, pumped(pump, LONG_CHARACTERS)));
  fc.assert(property, { ...propertyRuns(8), endOnFailure: true });
});

it.each([
  ['matching', ['x', '猫', 'x']],
  ['matching', ['x', '[image: ', 'x']],
  ['matching', ['<span ', 'color', '']],

  ['typed answer', ['x', '[sound:', 'x']],
  ['typed answer', ['x', '[[type:', 'x']],
  ['sounds', ['x', '[anki:tts ', 'x']],
  ['list', ['Q: far', ' ', 'apart\nA: yes']],
])('%s does not stall on %j, repeated', (name, pump) => {
  const [, read] = Object.fromEntries(everyParser)[name]!;
  survives(read, pumped(pump, LONG_CHARACTERS));
});

it('a document of any markup is read', async () => {
  const property = fc.asyncProperty(soup(PIECES.office, 40), async (xml) => {
    const paths = [
      await zipWith('a.docx', {
        'word/document.xml': `<w:document><w:body><w:p><w:r><w:t>a</w:t></w:r></w:p>${xml}`,
      }),
      fileWith('a.vtt', `WEBVTT\n\n00:01.000 --> 00:02.000\na${xml}`),
    ];
    for (const path of paths)
      expect((await readDocument({ path, shown: path })).pageCount).toBeGreaterThan(0);
  });
  await fc.assert(property, propertyRuns(20));
}, 3_000_000);

describe('a package', () => {
  let t: TestServer;
  beforeAll(async () => {
    t = await startTestServer({ TOOLSETS: 'store' });
  });
  afterAll(() => t.stop());

  /** The result of importing the sample deck, once `sql` has run on its database and `bytes` are overwritten. */
  async function importChanged(sql: string, bytes: [at: number, value: number][] = []) {
    const database = await AnkiPackage.with(join(root, 'docs', 'sample-deck.apkg'), ({ sqlite }) => {
      sqlite.run(sql);
      return Buffer.from(sqlite.toBytes());
    });
    const filled = [...database.keys()].filter((at) => database[at] !== 0);
    for (const [at, value] of bytes) database[filled[at % filled.length]!] = value;
    const path = await zipWith('changed.apkg', { 'collection.anki21': database });
    return (await t.raw('import_notes', { path, dry_run: true })).content[0].text;
  }

  const value = fc.constantFrom(
    "''",
    "'x'",
    "x'00'",
    '-1',
    '0',
    '1.5',
    '1e300',
    '9007199254740993',
    "'[]'",
    "'null'",
    `'{"s":"x","d":-1}'`,
  );
  const columns = {
    col: 'crt ver conf models decks dconf',
    notes: 'guid mid mod tags flds',
    cards: 'nid did ord type queue due ivl reps left odue odid flags data',
    revlog: 'cid ease ivl time type',
  };
  const column = fc.constantFrom(
    ...Object.entries(columns).flatMap(([table, all]) =>
      all.split(' ').map((name) => `${table} SET ${name}`),
    ),
  );
  const key = fc.constantFrom(
    ...'name flds flds[0] flds[0].name tmpls tmpls[0] tmpls[0].qfmt css type'.split(' '),
  );
  const json = fc.constantFrom('null', '1', '[]', '{}', '"x"');
  const edit = fc.oneof(
    fc.tuple(column, value).map(([name, to]) => `UPDATE ${name} = ${to};`),
    fc
      .tuple(fc.constantFrom('models', 'decks'), key, json)
      .map(
        ([name, at, to]) =>
          `UPDATE col SET ${name} = iif(json_valid(${name}), (SELECT json_group_object(coalesce(key, ''), json_set(iif(type = 'object', value, '{}'), '$.${at}', json('${to}'))) FROM json_each(${name})), ${name});`,
      ),
  );
  const STUDIED = `UPDATE cards SET type = 2, queue = 2, due = 5, ivl = 3, reps = 1 WHERE ord = 0;
    INSERT INTO revlog SELECT id, id, 0, 3, 3, 0, 2500, 900, 1 FROM cards WHERE ord = 0;`;

  it('with any values, or any bytes, is read or refused', async () => {
    const bytes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
    const property = fc.asyncProperty(fc.array(edit, { maxLength: 2 }), bytes, async (edits, changed) => {
      expect(await importChanged(STUDIED + edits.join(''), changed)).not.toContain('unexpectedly');
    });
    await fc.assert(property, propertyRuns(15));
  }, 3_000_000);

  const ENDLESS = 'WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id FROM n) SELECT id, 1 AS name FROM n';
  it.each([
    [`CREATE VIEW decks AS ${ENDLESS}; UPDATE col SET ver = 18`, /damaged.*no such table: decks/],
    ['ALTER TABLE notes ADD COLUMN big AS (zeroblob(1e3))', /damaged.*computes values/],
    [`UPDATE notes SET flds = x'00'`, /damaged.*values of the wrong type/],
    [`UPDATE notes SET flds = 'a' || replace(hex(zeroblob(9000)), '0', char(769))`, /more than 1000 accents/],
    [`UPDATE col SET models = 'x'`, /damaged/],
    [`UPDATE col SET decks = '{"1":{"name":7}}'`, /damaged.*no proper name/],
  ])('after %s is refused', async (sql, cause) => {
    expect(await importChanged(sql)).toMatch(cause);
  });

  it('loses its triggers as it is opened', async () => {
    const database = await AnkiPackage.with(join(root, 'docs', 'sample-deck.apkg'), ({ sqlite }) => {
      sqlite.run(`CREATE TRIGGER trap AFTER UPDATE ON notes BEGIN DELETE FROM cards; END`);
      return Buffer.from(sqlite.toBytes());
    });
    await AnkiPackage.with(await zipWith('trap.apkg', { 'collection.anki21': database }), (opened) => {
      opened.backdate();
      expect(opened.cards()).not.toEqual([]);
    });
  });
});
