import { type Collection, sameName } from '../../collection';
import { count, quote } from '../../toolkit';
import type { TagsByNote } from './tag-edit';
import { isWithinTags } from './tag-names';

/** What a tag is called once the tree `from` is renamed. */
export function renamedInTree(tag: string, from: string, to: string): string {
  if (!isWithinTags(tag, [from])) return tag;
  return [to, ...tag.split('::').slice(from.split('::').length)].join('::');
}

/** Replaces each tag of the tree on the notes that have it. */
export function renameTree(
  collection: Collection,
  tags: TagsByNote,
  from: string,
  to: string,
): Promise<unknown> {
  const holders = new Map<string, number[]>();
  for (const [note, own] of tags) {
    for (const tag of own.filter((each) => isWithinTags(each, [from]))) {
      if (!holders.has(tag)) holders.set(tag, []);
      holders.get(tag)?.push(note);
    }
  }
  // A tree that moves within itself must free each name before another tag takes it.
  const direction = to.length > from.length ? -1 : 1;
  const ordered = [...holders].sort(([a], [b]) => direction * (a.length - b.length));
  return Promise.all(
    ordered.map(([tag, notes]) =>
      collection.call('replaceTags', {
        notes,
        tag_to_replace: tag,
        replace_with_tag: renamedInTree(tag, from, to),
      }),
    ),
  );
}

export function childrenLeft(tags: TagsByNote, from: string): string | undefined {
  const left = [...tags.values()].filter((own) =>
    own.some((tag) => isWithinTags(tag, [from]) && !sameName(tag, from)),
  );
  if (left.length === 0) return undefined;
  return `Tags below ${quote(from)} stay on ${count(left.length, 'note')}. To rename the whole tree, set children.`;
}
