import { sameName } from '../../collection';
import { quote } from '../../toolkit';

export interface CleanTags {
  tags: string[];
  /** Set when a tag had to be altered. */
  message?: string;
}

/** A list holds one tag an item. */
export function cleanTags(given: readonly string[]): CleanTags {
  const pairs = given
    .map((tag) => [tag.trim(), asAnkiTakes(tag.trim())] as const)
    .filter(([tag]) => tag !== '');
  const altered = new Set(
    pairs.filter(([from, to]) => from !== to).map(([from, to]) => `${quote(from)} became ${quote(to)}`),
  );
  return {
    tags: distinct(pairs.map(([, tag]) => tag)),
    message:
      altered.size > 0 ? `Tags cannot hold spaces or empty levels: ${[...altered].join(', ')}.` : undefined,
  };
}

/** A single string holds tags with spaces between them, as in Anki's editor. */
export function splitTags(text: string): string[] {
  return distinct(text.split(/\s+/).filter(Boolean));
}

export function hasTag(tags: readonly string[], tag: string): boolean {
  return tags.some((other) => sameName(other, tag));
}

/** Whether a tag is one of these, or lies below one. */
export function isWithinTags(tag: string, parents: readonly string[]): boolean {
  return parents.some((parent) => `${tag}::`.toLowerCase().startsWith(`${parent}::`.toLowerCase()));
}

/** Anki would split a tag at its spaces, so they become underscores. It names an empty level "blank". */
function asAnkiTakes(tag: string): string {
  const levels = tag.replace(/\s+/g, '_').split('::');
  return levels.map((level) => level || 'blank').join('::');
}

function distinct(tags: string[]): string[] {
  return tags.filter((tag, i) => !hasTag(tags.slice(0, i), tag));
}
