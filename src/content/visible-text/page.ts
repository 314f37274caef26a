import { type Element, isTag } from 'domhandler';
import { DomUtils, parseDocument } from 'htmlparser2';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { Cascade, type SheetFiles } from '../css/cascade';
import type { Look } from '../css/look';

/** A browser's parser stops nesting here too, and a conforming one is slow far beyond it. */
const MAX_OPEN_TAGS = 512;
const OPENING_SHEET = /^<style>([^]*?)<\/style>/;
const SCRIPT_CODE = /(<!--[^]*?(?:-->|$))|(<script(?:\s[^<>]*)?>)[^]*?(?=<\/script|$)/gi;

/** A tree of elements and how each of them looks: what either reader hands to the one writer. */
export interface Page {
  root: Element;
  lookOf: (element: Element) => Look;
}

/** One side inside the elements that Anki's reviewer puts around it, which style sheets count on. */
export function plainPage(html: string, classes: string, files?: SheetFiles): Page & { missing: string[] } {
  // The note type's sheet and scripts are most of a card, and the parser would go through them letter by letter.
  const [opening = '', css = ''] = OPENING_SHEET.exec(html) ?? [];
  const body = (opening && '<style></style>') + html.slice(opening.length).replace(SCRIPT_CODE, '$1$2');
  const source = `<!doctype html><html dir="ltr"><body class="${classes}"><div id="qa" dir="auto">${body}`;
  const document = isVeryDeep(body) ? parseDocument(source) : parse(source, { treeAdapter: adapter });
  const sheets = DomUtils.findAll(({ name }) => name === 'style' || name === 'link', document.children);
  const { lookOf, missing } = new Cascade([css, ...sheets.filter(isApplied).map(cssOf)], files);
  return { root: document.children.find(isTag) as Element, lookOf, missing };
}

/** A field on its own, where no style sheet of a note type applies. */
export function fieldPage(html: string): Page {
  const document = parseDocument(`<field>${html}`);
  const sheets = html.includes('<style') ? DomUtils.getElementsByTagName('style', document) : [];
  return { root: document.children[0] as Element, lookOf: new Cascade(sheets.map(cssOf)).lookOf };
}

export function hasClass(element: Element, name: string): boolean {
  return element.attribs.class?.split(/\s+/).includes(name) ?? false;
}

function isVeryDeep(html: string): boolean {
  return html.split('<div').length - html.split('</div').length > MAX_OPEN_TAGS;
}

function isApplied({ name, attribs }: Element): boolean {
  return name === 'style' || (/^stylesheet$/i.test(attribs.rel ?? '') && Boolean(attribs.href));
}

function cssOf(element: Element): string {
  const { href, media = '' } = element.attribs;
  if (element.name === 'link') return `@import ${JSON.stringify(href)} ${media};`;
  const css = DomUtils.textContent(element);
  return /^(all|screen|)$/i.test(media) ? css : `@media ${media} {${css}}`;
}
