import { compile } from 'css-select';
import { parse, type Selector } from 'css-what';
import type { AnyNode, Element } from 'domhandler';

const PROPERTIES = ['display', 'visibility'] as const;
const HIDING_VALUES = new Set(['none', 'hidden', 'collapse']);
const INLINE_WEIGHT = 1e7;
const IMPORTANT_WEIGHT = 1e8;
const REMEMBERED_SHEETS = 50;

interface Declaration {
  property: string;
  hides: boolean;
  weight: number;
}

/** A style rule that shows or hides the elements it matches. */
export interface VisibilityRule extends Declaration {
  matches: (element: Element) => boolean;
}

const sheets = new Map<string, VisibilityRule[]>();

/** The rules of a style sheet that decide what is visible. All cards of a note type share one sheet. */
export function visibilityRules(css: string): VisibilityRule[] {
  if (sheets.size > REMEMBERED_SHEETS) sheets.clear();
  const rules = sheets.get(css) ?? topLevelRules(css).flatMap(([head, body]) => readRule(head, body));
  sheets.set(css, rules);
  return rules;
}

/** Whether the cascade of `rules` and the element's own attributes hides it. */
export function isHidden(element: Element, rules: VisibilityRule[]): boolean {
  const declarations = [
    ...('hidden' in element.attribs ? [{ property: 'display', hides: true, weight: 0 }] : []),
    ...rules.filter((rule) => rule.matches(element)),
    ...readDeclarations(element.attribs.style ?? '', INLINE_WEIGHT),
  ].sort((a, b) => a.weight - b.weight);
  return PROPERTIES.some((name) => declarations.findLast(({ property }) => property === name)?.hides);
}

/** Selector and body of each rule. Rules inside `@media` and the like depend on the device, so stay out. */
function topLevelRules(css: string): [string, string][] {
  const rules: [string, string][] = [];
  let depth = 0;
  let head = '';
  let previous = '';
  for (const token of css.replace(/\/\*[\s\S]*?(\*\/|$)/g, '').split(/([{}])/)) {
    if (token === '{' && depth++ === 0) head = previous.slice(previous.lastIndexOf(';') + 1).trim();
    if (token === '}' && depth > 0 && --depth === 0 && !head.startsWith('@')) rules.push([head, previous]);
    previous = token;
  }
  return rules;
}

function readRule(selectors: string, body: string): VisibilityRule[] {
  if (!PROPERTIES.some((name) => body.toLowerCase().includes(name))) return [];
  try {
    return parse(selectors).flatMap((selector) => {
      if (selector.some((part) => part.type.toString() === 'pseudo-element')) return [];
      const declarations = readDeclarations(body, specificity(selector));
      const matches = compile<AnyNode, Element>([selector]);
      return declarations.map((declaration) => ({ ...declaration, matches }));
    });
  } catch {
    // A browser also drops a rule whose selector it cannot read.
    return [];
  }
}

function readDeclarations(body: string, weight: number): Declaration[] {
  const found = body.toLowerCase().matchAll(/(?:^|;)\s*(display|visibility)\s*:\s*([\w-]+)\s*(!)?/g);
  return [...found].map(([, property = '', value = '', important]) => ({
    property,
    hides: HIDING_VALUES.has(value),
    weight: weight + (important ? IMPORTANT_WEIGHT : 0),
  }));
}

function specificity(selector: Selector[]): number {
  const weights: Record<string, number> = { attribute: 100, pseudo: 100, tag: 1 };
  const isId = (part: Selector): boolean => 'value' in part && part.name === 'id';
  return selector.reduce((sum, part) => sum + (isId(part) ? 10_000 : (weights[part.type] ?? 0)), 0);
}
