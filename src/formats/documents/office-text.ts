import type { Element, ParentNode } from 'domhandler';
import { clamp } from 'es-toolkit';
import { DomUtils } from 'htmlparser2';
import { grouped, marked } from './text-pages';
import { child, nameOf, prefixed } from './xml-package';

export const PAGE_BREAK = '\f';

/** Gives the text of an element that points to another part, such as a footnote's mark. */
export type Follow = (element: Element) => string | undefined;

/** Deleted text, the copy of a drawing for older programs, and settings. */
const UNREAD = /^(del|moveFrom|Fallback|tabs|tabLst|extLst|formulas)$/;
const LETTERS: Record<string, string> = {
  tab: '\t',
  cr: '\n',
  noBreakHyphen: '-',
  chart: '[chart]\n',
  imagedata: '[image]\n',
};
/** Word's Symbol font has Greek in the place of a to z, and Office stores its letters from U+F000 on. */
const SYMBOL_LETTER = /[\uf061-\uf07a]/g;
const GREEK = 'αβχδεφγηιϕκλμνοπθρστυϖωξψζ';

const MAX_COLUMNS = 63;

/** The text of Word's or PowerPoint's markup, which share their names for paragraphs, runs and tables. */
export function officeText(parent: ParentNode | undefined, follow: Follow = () => undefined): string {
  const elements = parent?.children.filter(DomUtils.isTag) ?? [];
  return elements.map((element) => follow(element) ?? textOf(element, follow)).join('');
}

function textOf(element: Element, follow: Follow): string {
  const name = nameOf(element);
  if (UNREAD.test(name)) return '';
  if (name === 't') return DomUtils.textContent(element);
  const inside = (): string => officeText(element, follow);
  switch (name) {
    case 'p':
      return paragraph(element, inside());
    case 'r':
      return run(element, inside());
    case 'br':
      return prefixed(element, 'type') === 'page' ? PAGE_BREAK : '\n';
    case 'lastRenderedPageBreak':
      return PAGE_BREAK;
    case 'sym':
      return fromSymbolFont(String.fromCharCode(parseInt(prefixed(element, 'char') ?? '', 16)), element);
    case 'tr':
      return `|${' |'.repeat(columns(child(element, 'trPr', 'gridBefore'), 0))}${inside()}\n`;
    case 'tc':
      return ` ${inside().replace(/\s+/g, ' ').trim()}${' |'.repeat(columns(child(element, 'tcPr', 'gridSpan'), 1))}`;
    case 'txbxContent':
      return `\n${inside()}`;
    case 'pic':
      return picture(element);
    case 'rt':
      return `(${inside()})`;
    default:
      return LETTERS[name] ?? formula(element) ?? inside();
  }
}

/** Word leaves out the cells that are merged or skipped, which would move the others to the wrong column. */
function columns(setting: Element | undefined, usual: number): number {
  return clamp(Number(prefixed(setting, 'val')) || usual, usual, MAX_COLUMNS);
}

function paragraph(element: Element, text: string): string {
  if (!text.trim()) return text;
  const settings = child(element, 'pPr');
  const heading = /^heading ?(\d)$/i.exec(prefixed(child(settings, 'pStyle'), 'val') ?? '')?.[1];
  const level = settings?.attribs.lvl ?? prefixed(child(settings, 'numPr', 'ilvl'), 'val');
  const indent = '  '.repeat(Math.min(Number(level) || 0, 8));
  const mark = heading ? `${'#'.repeat(Number(heading))} ` : indent + (child(settings, 'numPr') ? '- ' : '');
  return `${text.replace(/^\f*/, `$&${mark}`)}\n`;
}

function run(element: Element, written: string): string {
  const settings = child(element, 'rPr');
  const text = fromSymbolFont(written, child(settings, 'sym'));
  if (text.trim() && isStruck(settings)) return `~~${text}~~`;
  const position = prefixed(child(settings, 'vertAlign'), 'val');
  const baseline = parseInt(settings?.attribs.baseline ?? '0');
  if (position === 'superscript' || baseline > 0) return marked('^', text);
  return position === 'subscript' || baseline < 0 ? marked('_', text) : text;
}

function isStruck(settings: Element | undefined): boolean {
  const strike = child(settings, 'strike') ?? child(settings, 'dstrike');
  if (strike) return !/^(0|false|off)$/.test(prefixed(strike, 'val') ?? '');
  return /^(sng|dbl)Strike$/.test(settings?.attribs.strike ?? '');
}

function fromSymbolFont(text: string, font: Element | undefined): string {
  if ((font?.attribs.typeface ?? prefixed(font, 'font')) !== 'Symbol') return text;
  return text.replace(SYMBOL_LETTER, (letter) => GREEK.charAt(letter.charCodeAt(0) - 0xf061));
}

function picture(element: Element): string {
  const description = child(element, 'nvPicPr', 'cNvPr')?.attribs.descr?.replace(/\s+/g, ' ').trim();
  return description ? `[image: ${description}]\n` : '[image]\n';
}

/** An equation on one line. Its letters alone would make 12 of a half. */
function formula(element: Element): string | undefined {
  const part = (name: string): string => officeText(child(element, name));
  const setting = (name: string): string | undefined =>
    prefixed(child(element, `${nameOf(element)}Pr`, name), 'val');
  const parts = (name: string): string[] =>
    element.children
      .filter(DomUtils.isTag)
      .flatMap((each) => (nameOf(each) === name ? textOf(each, () => undefined) : []));
  switch (nameOf(element)) {
    case 'sup':
      return marked('^', officeText(element));
    case 'sub':
    case 'lim':
      return marked('_', officeText(element));
    case 'f':
      return [part('num'), part('den')].map(grouped).join(setting('type') === 'noBar' ? ' choose ' : '/');
    case 'func':
      return ` ${part('fName')} ${part('e')}`;
    case 'acc':
      return grouped(part('e')) + (setting('chr') ?? '\u0302');
    case 'bar':
      return `${grouped(part('e'))}\u0305`;
    case 'm':
      return parts('mr').join('; ');
    case 'mr':
      return parts('e').join(', ');
    case 'eqArr':
      return parts('e').join('; ');
    case 'rad':
      return `√${marked('^', part('deg'))}(${part('e')})`;
    case 'nary':
      return `${setting('chr') ?? '∫'}${marked('_', part('sub'))}${marked('^', part('sup'))} ${part('e')}`;
    case 'd':
      return `${setting('begChr') ?? '('}${parts('e').join(setting('sepChr') ?? '|')}${setting('endChr') ?? ')'}`;
  }
}
