import { uniq } from 'es-toolkit';
import { sameName } from '../../../collection';
import { InputError } from '../../../errors';
import { quote, suggest } from '../../../toolkit';

/**
 * For each new name, the place of the old one that it takes over, or -1. The caller's pairs come first, then
 * equal names. Without any pairs the rest are matched in order, as in Anki. A blank new name drops the old one.
 */
export function mapNames(
  noun: string,
  oldNames: string[],
  newNames: string[],
  given: Record<string, string> = {},
): number[] {
  const sources = newNames.map(() => -1);
  const used = new Set<number>();
  const pair = (from: number, to: number): void => {
    used.add(from);
    if (to >= 0) sources[to] = from;
  };
  for (const [oldName, newName] of Object.entries(given)) {
    const [from, to] = [placeOf(oldName, oldNames), placeOf(newName, newNames)];
    if (to < 0 && newName.trim())
      throw new InputError(`The new type has no ${noun} ${quote(newName)}. ${suggest(newName, newNames)}`);
    if (from < 0) continue;
    if (to >= 0 && sources[to] !== -1)
      throw new InputError(`Two ${noun}s are mapped to ${quote(newName)}. Map only one.`);
    pair(from, to);
  }
  for (const [to, name] of newNames.entries()) {
    const from = placeOf(name, oldNames);
    if (sources[to] === -1 && from >= 0 && !used.has(from)) pair(from, to);
  }
  if (Object.keys(given).length > 0) return sources;
  const left = [...oldNames.keys()].filter((from) => !used.has(from));
  return sources.map((from) => (from >= 0 ? from : (left.shift() ?? -1)));
}

/** `oldNames` are those of every type that the notes have. */
export function checkOldNames(noun: string, given: Record<string, string> = {}, oldNames: string[]): void {
  const unknown = Object.keys(given).find((name) => placeOf(name, oldNames) < 0);
  if (unknown !== undefined)
    throw new InputError(
      `These notes have no ${noun} ${quote(unknown)}. ${suggest(unknown, uniq(oldNames))}`,
    );
}

const placeOf = (name: string, names: string[]): number => names.findIndex((each) => sameName(each, name));
