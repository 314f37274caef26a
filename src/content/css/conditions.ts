import type { CssNode } from 'css-tree';

/** Cards are read as on a desktop, by day, in a window of this size. */
export const SCREEN = { width: 800, height: 600 };

/** Undefined where only a browser could tell. */
export type Verdict = boolean | undefined;

const MEASURES: Record<string, number> = {
  ...SCREEN,
  'device-width': SCREEN.width,
  'device-height': SCREEN.height,
};
const KEYWORDS: Record<string, string> = {
  orientation: 'landscape',
  'prefers-color-scheme': 'light',
  'prefers-reduced-motion': 'no-preference',
};
const PIXELS_PER_UNIT: Record<string, number> = { px: 1, em: 16, rem: 16, pt: 4 / 3 };
const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '=': (a, b) => a === b,
};

/** Whether the condition of an `@media`, `@supports` or `@import` rule holds. */
export function holds(node: CssNode): Verdict {
  switch (node.type) {
    case 'AtrulePrelude':
      return all(node.children.toArray().map(holds));
    case 'MediaQueryList':
      return any(node.children.toArray().map(holds));
    case 'MediaQuery': {
      const isScreen = /^(all|screen)$/i.test(node.mediaType ?? 'all');
      const verdict = all([isScreen, node.condition ? holds(node.condition) : true]);
      return node.modifier?.toLowerCase() === 'not' ? not(verdict) : verdict;
    }
    case 'Condition':
      return combine(node.children.toArray());
    case 'Feature':
      return hasFeature(node.name.toLowerCase(), node.value);
    case 'FeatureRange':
      return all([
        compare(node.left, node.leftComparison, node.middle),
        node.right ? compare(node.middle, node.rightComparison ?? '', node.right) : true,
      ]);
    default:
      return undefined;
  }
}

export function all(verdicts: Verdict[]): Verdict {
  if (verdicts.includes(false)) return false;
  return verdicts.includes(undefined) ? undefined : true;
}

function any(verdicts: Verdict[]): Verdict {
  return not(all(verdicts.map(not)));
}

function not(verdict: Verdict): Verdict {
  return verdict === undefined ? undefined : !verdict;
}

function combine(parts: CssNode[]): Verdict {
  const operators = parts.flatMap((part) => (part.type === 'Identifier' ? part.name.toLowerCase() : []));
  const verdicts = parts.filter(({ type }) => type !== 'Identifier').map(holds);
  if (operators.includes('not')) return not(all(verdicts));
  return operators.includes('or') ? any(verdicts) : all(verdicts);
}

function hasFeature(name: string, value: CssNode | null): Verdict {
  if (!value) return undefined;
  if (value.type === 'Identifier') return name in KEYWORDS ? KEYWORDS[name] === value.name : undefined;
  const [, bound, measure = ''] = /^(min-|max-)?(.*)/.exec(name) ?? [];
  const comparison = { 'min-': '>=', 'max-': '<=' }[bound ?? ''] ?? '=';
  return compare({ type: 'Identifier', name: measure }, comparison, value);
}

function compare(left: CssNode, comparison: string, right: CssNode): Verdict {
  const [a, b] = [pixelsOf(left), pixelsOf(right)];
  return Number.isNaN(a + b) ? undefined : COMPARISONS[comparison]?.(a, b);
}

function pixelsOf(node: CssNode): number {
  if (node.type === 'Identifier') return MEASURES[node.name] ?? NaN;
  if (node.type === 'Dimension') return Number(node.value) * (PIXELS_PER_UNIT[node.unit] ?? NaN);
  return node.type === 'Number' ? Number(node.value) : NaN;
}
