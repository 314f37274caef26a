import type { Atrule, CssNode } from 'css-tree';
import { all, holds, type Verdict } from './conditions';
import { type Declaration, declarationsOf, PARSE_OPTIONS } from './declarations';
import { type Matcher, matchersOf, nested } from './selectors';
import { parse } from './parse';

const REMEMBERED_SHEETS = 50;

export interface Rule extends Matcher {
  declarations: Declaration[];
  /** The names of the `@layer`s around it, outermost first. */
  layer: string[];
}

export interface Import {
  href: string;
  layer: string[];
  applies: Verdict;
}

/** What a style sheet says about what can be seen. */
export interface Sheet {
  imports: Import[];
  rules: Rule[];
  /** Each layer, in the order of first mention. */
  layers: string[][];
  /** What each animation ends on. */
  endings: Map<string, Declaration[]>;
}

interface Place {
  selector?: string;
  layer: string[];
  applies: Verdict;
}

const sheets = new Map<string, Sheet>();
let unnamedLayers = 0;

/** Remembered, since all cards of a note type share one sheet. */
export function sheetOf(css: string): Sheet {
  let sheet = sheets.get(css);
  if (!sheet) {
    if (sheets.size >= REMEMBERED_SHEETS) sheets.clear();
    sheet = { imports: [], rules: [], layers: [], endings: new Map() };
    readBlock(childrenOf(parse(css, PARSE_OPTIONS)), { layer: [], applies: true }, sheet);
    sheets.set(css, sheet);
  }
  return sheet;
}

/** Where a rule may or may not apply, it can hide text but never show any. */
export function cautious(declarations: Declaration[]): Declaration[] {
  return declarations.map((declaration) => ({ ...declaration, isDoubtful: true }));
}

function readBlock(nodes: CssNode[], place: Place, sheet: Sheet): void {
  if (place.applies === false) return;
  const { selector } = place;
  const contents = selector === undefined ? nodes : nodes.flatMap(withNestedRules);
  if (selector !== undefined) addRules(selector, contents.flatMap(declarationsOf), place, sheet);
  for (const node of contents) {
    if (node.type === 'Atrule') readAtRule(node, place, sheet);
    if (node.type !== 'Rule' || node.prelude.type !== 'Raw') continue;
    const own = node.prelude.value.replace(/\/\*[^]*?\*\//g, '');
    readBlock(childrenOf(node.block), { ...place, selector: selector ? nested(own, selector) : own }, sheet);
  }
}

function addRules(selector: string, written: Declaration[], { layer, applies }: Place, sheet: Sheet): void {
  if (written.length === 0) return;
  const { matchers, complete } = matchersOf(selector);
  const declarations = applies && complete ? written : cautious(written);
  sheet.rules.push(...matchers.map((matcher) => ({ ...matcher, declarations, layer })));
}

/** The parser knows a nested rule only by a leading `&`, and passes the others on as text. */
function withNestedRules(node: CssNode): CssNode[] {
  const isRaw = node.type === 'Declaration' && node.value.type === 'Raw' && !node.property.startsWith('--');
  const text = isRaw ? `${node.property}:${rawText(node.value)}` : rawText(node);
  if (!/^[^"']*\{|\][^"']*\{/.test(text)) return [node];
  return childrenOf(parse(text, PARSE_OPTIONS)).flatMap((child) =>
    child.type === 'Raw'
      ? childrenOf(parse(child.value, { ...PARSE_OPTIONS, context: 'declarationList' }))
      : child,
  );
}

function readAtRule({ name, prelude, block }: Atrule, place: Place, sheet: Sheet): void {
  const [head, body] = [childrenOf(prelude), childrenOf(block)];
  switch (name.toLowerCase()) {
    case 'import':
      return addImport(head, sheet);
    case 'layer': {
      const names = layerNames(head[0]);
      const layers = (names.length > 0 ? names : [unnamedLayer()]).map((path) => [...place.layer, ...path]);
      sheet.layers.push(...layers);
      return readBlock(body, { ...place, layer: layers[0] ?? [] }, sheet);
    }
    case 'media':
    case 'supports':
    case 'container':
    case 'scope': {
      const applies = name.toLowerCase() === 'media' ? !prelude || holds(prelude) : undefined;
      return readBlock(body, { ...place, applies: all([place.applies, applies]) }, sheet);
    }
    case 'keyframes': {
      const last = body.find((frame) => frame.type === 'Rule' && /\b(to|100%)/.test(rawText(frame.prelude)));
      if (head[0]?.type !== 'Identifier' || last?.type !== 'Rule') return;
      sheet.endings.set(head[0].name, childrenOf(last.block).flatMap(declarationsOf));
    }
  }
}

function addImport([target, ...rest]: CssNode[], sheet: Sheet): void {
  if (target?.type !== 'Url' && target?.type !== 'String') return;
  const layerPart = rest.find((part) => 'name' in part && part.name === 'layer');
  const layer = layerPart ? (layerNames(layerPart)[0] ?? unnamedLayer()) : [];
  if (layerPart) sheet.layers.push(layer);
  // A browser ignores an import that comes after a rule.
  const isInPlace = sheet.rules.length === 0 || undefined;
  const applies = all([isInPlace, ...rest.filter((part) => part !== layerPart).map(holds)]);
  if (applies !== false) sheet.imports.push({ href: target.value, layer, applies });
}

function layerNames(list: CssNode | undefined): string[][] {
  return childrenOf(list).flatMap((node) => (node.type === 'Layer' ? [node.name.split('.')] : []));
}

function unnamedLayer(): string[] {
  return [`#${++unnamedLayers}`];
}

function childrenOf(node: CssNode | null | undefined): CssNode[] {
  return node && 'children' in node ? (node.children?.toArray() ?? []) : [];
}

function rawText(node: CssNode): string {
  return node.type === 'Raw' ? node.value : '';
}
