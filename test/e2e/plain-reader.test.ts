import fc from 'fast-check';
import { bodyClasses } from '../../src/content/reviewer';
import { frontOf } from '../../src/content/text';
import { launchBrowser } from '../support/browser';
import { propertyRuns } from '../support/property';

const oneOf = (list: string) => fc.constantFrom(...list.split('|'));

const declaration = fc
  .tuple(
    oneOf(
      'display:none|display:block|display:inline|display:blokc|display:var(--d,block)|--d:none|--d:inline|' +
        'visibility:hidden|visibility:visible|visibility:inherit|opacity:0|opacity:1|opacity:0%|' +
        'font-size:0|font-size:2em|font-size:12px|color:transparent|color:rgba(0,0,0,0)|color:#123|color:inherit',
    ),
    oneOf('||| !important'),
  )
  .map((parts) => parts.join(''));
const compound = oneOf(
  '.a|.b|#c|[id=c]|p|span|td|tbody|*|.a.b|:not(.a)|:is(.a,#c)|:where(.b)|:has(> .b)|:first-child|.a:hover|' +
    'body:not(:has(.b))|.card1|#qa|.mobile|:root|:nonsense',
);
const selector = fc
  .array(fc.tuple(compound, oneOf(' | > | + | ~ |,')), { minLength: 1, maxLength: 2 })
  .map((parts) => parts.flat().slice(0, -1).join(''));
const plainRule = fc.tuple(selector, declaration).map(([head, body]) => `${head}{${body}}`);
const wrapper = oneOf(
  '@media screen|@media print|@media (max-width:500px)|@media (width >= 40em)|@media (hover:hover)|' +
    '@supports (display:grid)|@supports not (display:grid)|@layer|@layer x|@layer y|@layer x.z|.a|div',
);
const rule = fc.oneof(
  plainRule,
  fc.tuple(wrapper, plainRule).map(([head, inner]) => `${head}{${inner}}`),
);

const { markup } = fc.letrec<{ markup: string }>((tie) => ({
  markup: fc.oneof(
    { maxDepth: 4 },
    fc.constant(' WORD '),
    fc
      .tuple(
        oneOf('div|p|span|b|table><tr><td'),
        oneOf('| class=a| class=b| class="a b"| id=c| hidden'),
        fc.option(declaration, { freq: 2, nil: '' }),
        fc.array(tie('markup'), { minLength: 1, maxLength: 3 }),
        fc.boolean(),
      )
      .map(([tag, mark, style, children, isClosed]) => {
        const end = isClosed ? `</${tag.split('>')[0]}>` : '';
        return `<${tag}${mark} style="${style}">${children.join('')}${end}`;
      }),
  ),
}));

const question = fc
  .tuple(fc.array(rule, { maxLength: 6 }), fc.array(markup, { minLength: 2, maxLength: 4 }))
  .map(([rules, parts]) => {
    let count = 0;
    return `<style>${rules.join('\n')}</style>${parts.join('').replace(/WORD/g, () => `w${++count}x`)}`;
  });

/** Runs in Chromium, and shares no code with the reader. */
function wordsInSight([html, classes]: string[]) {
  document.body.className = classes!;
  document.querySelector('#qa')!.innerHTML = html!;
  const words: string[] = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const holder = texts.currentNode.parentElement!;
    const { fontSize, color } = getComputedStyle(holder);
    const isShown = holder.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!isShown || fontSize === '0px' || (color.endsWith(', 0)') && color.startsWith('rgba'))) continue;
    words.push(...(texts.currentNode.textContent!.match(/w\d+x/g) ?? []));
  }
  return words;
}

test('the plain reader gives no text that Chromium hides, and nearly all that it shows', async () => {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
    await page.setContent('<!doctype html><body><div id="qa"></div>');
    const counts = { written: 0, shown: 0, read: 0 };
    const leaksNothing = fc.asyncProperty(question, async (html) => {
      const card = { question: html, answer: '', fields: {}, ord: 0 };
      const shown = await page.evaluate(wordsInSight, [html, bodyClasses(card)]);
      const read = frontOf(card).text.match(/w\d+x/g) ?? [];
      expect(read.filter((word) => !shown.includes(word))).toEqual([]);
      counts.written += html.match(/w\d+x/g)!.length;
      counts.shown += shown.length;
      counts.read += read.length;
    });
    await fc.assert(leaksNothing, propertyRuns(300));
    expect(counts.shown / counts.written).toBeLessThan(0.8);
    expect(counts.read / counts.shown).toBeGreaterThan(0.9);
  } finally {
    await browser.close();
  }
});
