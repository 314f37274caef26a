import { distance } from 'fastest-levenshtein';

const MAX_QUOTED = 120;
const MAX_LISTED = 20;
const MAX_CLAUSES = 10;

/** A caller's value as it may appear in a message. */
export function quote(value: unknown): string {
  return shortened(JSON.stringify(value), MAX_QUOTED);
}

export function shortened(text: string, characters: number, mark = '…'): string {
  return text.length > characters ? text.slice(0, characters).toWellFormed() + mark : text;
}

export function quoteAll(values: readonly unknown[]): string {
  const rest = values.length - MAX_LISTED;
  return values.slice(0, MAX_LISTED).map(quote).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function firstOf(clauses: string[]): string {
  const rest = clauses.length - MAX_CLAUSES;
  return clauses.slice(0, MAX_CLAUSES).join('; ') + (rest > 0 ? `; and ${rest} more` : '');
}

export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? '' : 's'}`;
}

/** A sentence naming the closest of `names`, or the choices when none is close. */
export function suggest(wanted: string, names: readonly string[]): string {
  const typed = wanted.slice(0, MAX_QUOTED).toLowerCase();
  const close = names
    .map((name) => ({ name, edits: editsTo(name.toLowerCase(), typed) }))
    .filter(({ edits }) => edits <= Math.max(1, typed.length / 3))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3);
  return close.length > 0
    ? `Did you mean ${close.map(({ name }) => quote(name)).join(' or ')}?`
    : `Choose from ${quoteAll(names)}.`;
}

/** People often give only the last level of a nested name. */
function editsTo(name: string, typed: string): number {
  return Math.min(distance(name, typed), distance(name.split('::').at(-1) ?? name, typed));
}

/** The remarks that apply, each once, as one message, or undefined when there are none. */
export function sentences(...parts: (string | false | undefined)[]): string | undefined {
  return [...new Set(parts)].filter(Boolean).join(' ') || undefined;
}
