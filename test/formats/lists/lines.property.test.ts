import fc from 'fast-check';
import { InputError } from '../../../src/errors';
import { draft, draftFile } from '../../support/drafts';
import { propertyRuns } from '../../support/property';
import { fileWith } from '../../support/transfer';

// Each @ becomes a word that no other line has.
const ANYWHERE = [
  ...[
    '',
    '',
    '@',
    '@ @',
    '- @',
    '  @',
    '> @',
    '# @',
    '## @?',
    '### @',
    '# of @',
    '---',
    '%',
    '`@`',
    '$$',
    '@ $$',
  ],
  ...[
    '```\n@\n```',
    '```',
    '<!-- @ -->',
    '<!-- @',
    '@ -->',
    '![[@.png]]',
    '[[@]]',
    'TARGET DECK: @',
    'FILE TAGS\n@',
  ],
  ...['---\ntitle: @\ntags: [@]\n---', '@: @', '<!--SR:!2026-01-02,3,250-->', '<!--ID: 1700000000000-->'],
];
const MARKDOWN = {
  'Q/A': ['Q: @\nA: @', 'Q: @', 'A: @', 'C: [@] @', 'C: @', 'B: @', '**Q:** @', '- [@]', 'Tags: @'],
  headings: ['## @\n@', '# @\n@\n%\n@', '[#@]()', '#### @\n@'],
  'Obsidian Spaced Repetition': [
    '@::@',
    '@:::@',
    '@\n?\n@',
    '?',
    '??',
    '==@== @',
    '+++',
    '#flashcards/@',
    '@ #flashcard',
    '@::',
    '==1;;@;;@==',
    '{{@}}',
    '%%',
    '#@',
    '#flashcard',
    '@ #card #@',
    '> [!tip] @',
  ],
  Obsidian_to_Anki: [
    'START\nBasic\n@\nBack: @\nEND',
    'START',
    'END',
    'Basic',
    'Cloze',
    'Back: @',
    '{@}',
    'Tags: @',
    'STARTI [Basic] @ Back: @ ENDI',
    '@ STARTI [Cloze] {@} ENDI',
    '```anki\nSTART\nBasic\n@\nBack: @\nEND\n```',
    'FROZEN - Basic:\nBack: @',
    'DELETE',
    ...['@::@', '@\n---\n@', '| @ |\n|-|\n| @ |', '{@} @', 'Q: @\nA: @'].map(
      (note) => `${note}\n<!--ID: 1700000000000-->`,
    ),
  ],
  Logseq: [
    '- @ #card\n\t- @',
    '- @ #card #@',
    '\t- @',
    '\t\t- @ #card',
    '\t  @',
    '- {{cloze @}}',
    '  note:: @',
    '  tags:: @',
    'deck:: @',
    '  :LOGBOOK:',
    '  :END:',
    `  id:: ${'1'.repeat(36)}`,
    `\t- @ ((${'1'.repeat(36)}))`,
    '\t- #+BEGIN_NOTE\n\t  @\n\t  #+END_NOTE',
    '  #+BEGIN_SRC @',
    '  #+END_SRC',
  ],
};
const ROWS = [
  '@,@',
  '@,@',
  '@,@',
  '@,@,@',
  '@',
  '',
  ',',
  ',@',
  '"@\n@",@',
  '"@,@',
  '@",@',
  '# @, @',
  '#@',
  '"#@",@',
  'Front,Back',
  '#tags:@',
  '@;@',
  '@\t@',
];

function textOf(pieces: string[]) {
  return fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 14, size: 'max' }).map((some) => {
    let count = 0;
    return some.join('\n').replaceAll('@', () => `w${count++}w`);
  });
}

/** The words that are in no note, and on no line that a notice or problem names. */
function lostWords(text: string, { drafts, problems, notices, read }: Awaited<ReturnType<typeof draft>>) {
  const kept = JSON.stringify([read.header, drafts.map(({ fields, deck, tags }) => [fields, deck, tags])]);
  const named = [...problems, ...notices.filter(({ reason }) => reason.startsWith('Left out'))];
  const lines = new Set(named.flatMap(({ line, lines }) => lines ?? [line]));
  // A deck or tags count only through a note that they apply to.
  const isSetting = (line: string, above = '') =>
    /deck:|tags:|#flashcards/i.test(line) || above === 'FILE TAGS';
  return text
    .split('\n')
    .flatMap((line, at, all) =>
      lines.has(at + 1) || isSetting(line, all[at - 1]) ? [] : (line.match(/w\d+w/g) ?? []),
    )
    .filter((word) => !kept.includes(word));
}

async function holds(
  texts: fc.Arbitrary<string>,
  read: (text: string) => ReturnType<typeof draft>,
  format: string,
) {
  const formats: string[] = [];
  const property = fc.asyncProperty(texts, async (text) => {
    const result = await read(text).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!result) return;
    formats.push(result.read.format);
    expect(lostWords(text, result)).toEqual([]);
  });
  const runs = propertyRuns(150);
  await fc.assert(property, runs);
  // Refusing every text would lose no line either.
  expect(formats.filter((each) => each.includes(format)).length).toBeGreaterThan(runs.numRuns / 5);
}

describe('every line ends in a note, a problem or a notice', () => {
  const asFile = (text: string) => draftFile(fileWith('a.md', text));

  it.each(Object.entries(MARKDOWN))(
    'in the style %s',
    (style, pieces) => holds(textOf([...ANYWHERE, ...pieces, ...pieces]), asFile, style),
    600_000,
  );

  it(
    'in a mixture of styles, as pasted text',
    () => holds(textOf([...ANYWHERE, ...Object.values(MARKDOWN).flat()]), draft, 'markdown'),
    600_000,
  );

  it.each([{}, { separator: ',', header: true }, { header: false }])(
    'in a table, read with %j',
    (steering) => holds(textOf(ROWS), (text) => draft(text, steering), 'csv'),
    600_000,
  );
});
