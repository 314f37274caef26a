import { difference, groupBy } from 'es-toolkit';
import { defineKind, type Edit, edits, keysOf, membersNamed, type Parts, valuesNamed } from '../../journal';
import { isWithinTags } from './tag-names';

type NoteEdit = Edit<number, Parts>;

export const noteTags = defineKind<number, Parts>({
  ...{ name: 'noteTags', noun: 'note', stage: 'content' },

  async read(collection, notes) {
    return (await collection.call('tagsOfNotes', { notes })).map((tags) => tags && membersNamed('tag', tags));
  },

  async restore(collection, steps) {
    const calls = (
      action: 'removeTags' | 'addTags',
      tagsFor: (step: NoteEdit) => string[],
    ): Promise<void>[] =>
      // The space keeps a tag such as "__proto__" from meaning anything to the object.
      Object.entries(groupBy(edits(steps), (step) => ` ${tagsFor(step).join(' ')}`))
        .filter(([tags]) => tags.trim())
        .map(([tags, group]) => collection.call(action, { notes: keysOf(group), tags: tags.trim() }));
    await Promise.all([...calls('removeTags', surplusTags), ...calls('addTags', missingTags)]);
  },
});

export const tagsIn = (note: Parts): string[] => valuesNamed('tag', note).map(([tag]) => tag);

const surplusTags = ({ current, target }: NoteEdit): string[] => difference(tagsIn(current), tagsIn(target));

/** Removing a tag takes its children with it, so those are put back as well. */
function missingTags(step: NoteEdit): string[] {
  const removed = surplusTags(step);
  return tagsIn(step.target).filter(
    (tag) => !tagsIn(step.current).includes(tag) || isWithinTags(tag, removed),
  );
}
