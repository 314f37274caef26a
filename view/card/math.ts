import renderMathInElement from 'katex/contrib/auto-render';
import 'katex/contrib/mhchem';
import { asMathJaxReads, MATHJAX_COMMANDS } from '../../src/content/mathjax';
import { bytesOf } from './media';

const DELIMITERS = [
  { left: '\\[', right: '\\]', display: true },
  { left: '\\(', right: '\\)', display: false },
];
/** Text that ends inside a formula. */
const UNCLOSED = /\\[[(](?![^]*\\[\])])/;

let fonts: Promise<unknown> | undefined;

/** Typesets the TeX between Anki's delimiters. A formula that cannot be read stays as it was written. */
export async function renderMath(content: DocumentFragment | HTMLElement): Promise<void> {
  if (!/\\[[(]/.test(content.textContent)) return;
  joinBrokenFormulas(content);
  renderMathInElement(content as HTMLElement, {
    delimiters: DELIMITERS,
    strict: false,
    // A command that one formula defines holds for those after it.
    globalGroup: true,
    macros: { ...MATHJAX_COMMANDS },
    preProcess: asMathJaxReads,
  });
  await (fonts ??= loadFonts());
}

/** Anki's editor writes a line break in a formula as `<br>`. */
function joinBrokenFormulas(content: ParentNode): void {
  for (const lineBreak of content.querySelectorAll('br')) {
    const before = lineBreak.previousSibling;
    if (before?.nodeType !== Node.TEXT_NODE || !UNCLOSED.test(before.textContent ?? '')) continue;
    lineBreak.replaceWith('\n');
    before.parentNode?.normalize();
  }
}

function loadFonts(): Promise<unknown> {
  const faces = Object.entries(MATH_FONTS).map(([name, data]) => {
    const [family = '', variant = ''] = name.split('-');
    const face = new FontFace(family, bytesOf(data), {
      weight: variant.includes('Bold') ? 'bold' : 'normal',
      style: variant.includes('Italic') ? 'italic' : 'normal',
    });
    document.fonts.add(face);
    return face.loaded;
  });
  return Promise.allSettled(faces);
}
