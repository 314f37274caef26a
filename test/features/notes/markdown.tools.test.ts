import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { propertyRuns } from '../../support/property';
import { cardOf, noteOf } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();

/** Both sides of the note's first card, as Anki renders them and a browser reads them. */
async function rendered(modelName, fields) {
  const args = { deckName: 'Default', modelName, fields, format: 'markdown', allowDuplicate: true };
  const { noteId } = await t.call('addNote', args);
  const { cards } = await noteOf(t.anki, noteId);
  const card = await cardOf(t.anki, cards[0]);
  const read = (html) => DomUtils.textContent(parseDocument(html.replace(card.css, ''))).trim();
  return { cards, html: card.question, question: read(card.question), answer: read(card.answer) };
}

it('hides a whole formula in a gap, and shows it as MathJax', async () => {
  const { question, answer } = await rendered('Cloze', { Text: 'Decay: {{c1::$\\frac{1}{e^{x}}$}}.' });
  expect(question).toBe('Decay: [...].');
  expect(answer).toBe('Decay: \\(\\frac{1}{e^{x} }\\).');
});

it('keeps breaks, code and prices', async () => {
  const { html } = await rendered('Basic', { Front: 'up<br>down **bold** `Map<K, V>` costs $5 or $6' });
  expect(html).toContain('up<br>down <strong>bold</strong> <code>Map&lt;K, V&gt;</code> costs $5 or $6');
});

describe('in any nesting', () => {
  // Each piece is its Markdown, with what the question and the answer must show.
  const piece = (markdown, shown = markdown) => ({ markdown, question: shown, answer: shown });
  const around = (inner, before, after, shownBefore = '', shownAfter = '') => ({
    ...inner,
    markdown: before + inner.markdown + after,
    question: shownBefore + inner.question + shownAfter,
    answer: shownBefore + inner.answer + shownAfter,
  });
  const joined = (pieces, space = ' ') => ({
    markdown: pieces.map(({ markdown }) => markdown).join(space),
    question: pieces.map(({ question }) => question).join(''),
    answer: pieces.map(({ answer }) => answer).join(''),
  });
  const gap = (inner, hint?) => ({
    markdown: `{{c1::${inner.markdown}${hint ? `::${hint}` : ''}}}`,
    question: `[${hint ?? '...'}]`,
    answer: inner.answer,
  });
  const oneOf = (...texts) => fc.constantFrom(...texts).map((text) => piece(text));
  const some = (pieces, space?) =>
    fc.array(pieces, { minLength: 1, maxLength: 3 }).map((all) => joined(all, space));

  const { prose } = fc.letrec<any>((tie) => ({
    tex: some(
      fc.oneof(
        { maxDepth: 3 },
        oneOf('x', 'a_1', 'b*c', 'a<b', 'p::q', '\\{1\\}', '|y|', 'a&b', 'n\\\\m'),
        tie('tex').map((inner) => around(inner, 'e^{', '}', 'e^{', '}')),
        tie('tex').map((inner) => gap(inner)),
      ),
      '',
    ),
    code: some(
      fc.oneof(
        oneOf('Map<K, V>', 'std::map', '{{x}}', '{a:{b}}', '$a$', '**k**', '&amp;', 'a||b', '\\n', '<br>'),
        oneOf('ns::f', '{{y}}', 'z:').map((inner) => gap(inner)),
      ),
    ),
    plain: fc.oneof(
      oneOf('word', '猫', 'קוד', '$5', '$6.50', 'a_b_c', 'x < y', '{s, {t}}', 'List<T>', 'R&D'),
      tie('tex').map((inner) => around(inner, '$', '$', '\\(', '\\)')),
      tie('tex').map((inner) => around(inner, '$$', '$$', '\\[', '\\]')),
      tie('code').map((inner) => around(inner, '`', '`')),
    ),
    prose: some(
      fc.oneof(
        { maxDepth: 3 },
        tie('plain'),
        fc
          .tuple(tie('plain'), fc.constantFrom('*', '**', '~~'))
          .map(([inner, mark]) => around(inner, mark, mark)),
        fc.tuple(tie('prose'), fc.constantFrom(undefined, 'hint')).map(([inner, hint]) => gap(inner, hint)),
      ),
    ),
  }));
  const block = fc.oneof(
    prose,
    prose.map((inner) => around(inner, '- ', '')),
    prose.map((inner) => around(inner, '> ', '')),
    prose.map((inner) => around(inner, '| h |\n|---|\n| ', ' |', 'h')),
    prose.map((inner) => gap(around(inner, '\n- ', '\n'))),
    oneOf('if (a) {{ b::c }}', '$x$ `y`').map((inner) => gap(around(inner, '```js\n', '\n```'))),
  );
  const field = some(block, '\n\n').map((blocks) => joined([gap(piece('start')), blocks], '\n\n'));

  it('Anki hides just the gaps, and shows all else as typed', async () => {
    const squeezed = (text) => text.replace(/\s/g, '');
    const holds = async ({ markdown, question, answer }) => {
      const card = await rendered('Cloze', { Text: markdown });
      expect(card.cards).toHaveLength(1);
      expect(squeezed(card.question)).toBe(squeezed(question));
      expect(squeezed(card.answer)).toBe(squeezed(answer));
    };
    await fc.assert(fc.asyncProperty(field, holds), propertyRuns(40));
  }, 3_600_000);
});
