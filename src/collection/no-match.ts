import { uniq } from 'es-toolkit';
import { quote, shortened, suggest } from '../wording';
import type { Collection } from './collection';
import { folded } from './names';

// Anki finds nothing, and says nothing, when a search names a deck, tag, note type or field that does not exist.

const TERM = /"((?:\\.|[^"\\])*)"|((?:\\.|[^\s"():\\])+:"(?:\\.|[^"\\])*")|((?:\\.|[^\s"()\\])+)/g;
const KEYWORDS =
  /^(added|card|cid|did|dupe|edited|flag|has-cd|introduced|is|mid|nc|nid|preset|prop|rated|re|resched|sc|w)$/;
const SPECIAL_VALUE = /^(deck:(filtered|current)|tag:none)$|^tag:(re|nc):/i;
const MAX_CHARACTERS = 300;

/** Says that a search matches nothing, with the nearest names to any in it that do not exist. */
export async function whyNoMatch(collection: Collection, query: string): Promise<string> {
  const hints = await Promise.all(termsOf(query).map(([key, value]) => hintFor(collection, key, value)));
  const hint = hints.find(Boolean);
  return `Nothing matches ${quote(query)}.${hint ? ` ${shortened(hint, MAX_CHARACTERS)}` : ''}`;
}

/** The fields of every note type. */
export async function allFieldNames(collection: Collection): Promise<string[]> {
  const models = await collection.call('findModelsByName', {
    modelNames: await collection.call('modelNames'),
  });
  return uniq(models.flatMap(({ flds }) => flds.map(({ name }) => name)));
}

function termsOf(query: string): [key: string, value: string][] {
  return [...query.matchAll(TERM)].flatMap(([, quoted, halfQuoted, bare]) => {
    const term = quoted ?? halfQuoted?.replace(/:"(.*)"$/s, ':$1') ?? bare ?? '';
    const [, key, value = ''] = /^-?((?:\\.|[^:\\])+):(.*)$/s.exec(term) ?? [];
    return key && !KEYWORDS.test(key.toLowerCase()) && !SPECIAL_VALUE.test(`${key}:${value}`)
      ? [[key, value]]
      : [];
  });
}

async function hintFor(collection: Collection, key: string, value: string): Promise<string | undefined> {
  switch (key.toLowerCase()) {
    case 'deck':
      return unknownName('deck', value, await collection.call('deckNames'));
    case 'tag':
      return unknownName('tag', value, await collection.call('getTags'));
    case 'note':
      return unknownName('note type', value, await collection.call('modelNames'));
    default:
      return unknownName('field', key, await allFieldNames(collection));
  }
}

function unknownName(noun: string, pattern: string, names: string[]): string | undefined {
  const name = pattern.replace(/\\(.)/g, '$1');
  const prefix = `${folded(name)}::`;
  if (/(?<!\\)\*/.test(pattern) || names.some((known) => `${folded(known)}::`.startsWith(prefix)))
    return undefined;
  const longer = names.find((known) => folded(known).startsWith(`${folded(name)} `));
  const advice = longer
    ? `Did you mean ${quote(longer)}? A term with spaces needs double quotes.`
    : suggest(name, names);
  return `There is no ${noun} ${quote(name)}.${names.length > 0 ? ` ${advice}` : ''}`;
}
