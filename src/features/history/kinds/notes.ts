import type { NoteInfo } from '../../../anki/actions/notes';
import type { AnkiClient } from '../../../anki/client/anki-client';
import { groupBy, keysOf } from '../lists';
import { type Edit, edits, type Kind, type Parts, partsNamed, valuesNamed } from '../things';

type NoteEdit = Edit<number, Parts, unknown>;

/** A note's fields and tags. */
export function notes(anki: AnkiClient): Kind<number> {
  return {
    noun: 'note',

    async read(ids) {
      const found = await anki.call('notesInfo', { notes: ids });
      return found.map((note) => (note ? contentOf(note) : null));
    },

    async restore(steps) {
      const edited = edits(steps);
      await Promise.all([
        ...edited.flatMap((step) => restoreFields(anki, step)),
        ...restoreTags(anki, edited),
      ]);
    },
  };
}

export function contentOf({ fields, tags }: NoteInfo): Parts {
  const inOrder = Object.entries(fields).sort(([, a], [, b]) => a.order - b.order);
  return {
    ...partsNamed(
      'field',
      inOrder.map(([name, { value }]) => [name, value]),
    ),
    ...partsNamed(
      'tag',
      tags.map((tag) => [tag, true]),
    ),
  };
}

export const fieldsIn = (note: Parts): [name: string, value: string][] => valuesNamed('field', note);
export const tagsIn = (note: Parts): string[] => valuesNamed('tag', note).map(([tag]) => tag);

function restoreFields(anki: AnkiClient, { key, current, target }: NoteEdit): Promise<unknown>[] {
  const now = new Map(fieldsIn(current));
  const changed = fieldsIn(target).filter(([name, value]) => now.get(name) !== value);
  if (changed.length === 0) return [];
  return [anki.call('updateNoteFields', { note: { id: key, fields: Object.fromEntries(changed) } })];
}

function restoreTags(anki: AnkiClient, steps: NoteEdit[]): Promise<unknown>[] {
  const calls = (
    action: 'removeTags' | 'addTags',
    tagsFor: (step: NoteEdit) => string[],
  ): Promise<unknown>[] =>
    [...groupBy(steps, (step) => tagsFor(step).join(' '))]
      .filter(([tags]) => tags !== '')
      .map(([tags, group]) => anki.call(action, { notes: keysOf(group), tags }));
  return [...calls('removeTags', surplusTags), ...calls('addTags', missingTags)];
}

function surplusTags({ current, target }: NoteEdit): string[] {
  return tagsIn(current).filter((tag) => !tagsIn(target).includes(tag));
}

/** Removing a tag takes its children with it, so those are put back as well. */
function missingTags(step: NoteEdit): string[] {
  const removed = surplusTags(step).map((tag) => `${tag.toLowerCase()}::`);
  const isChild = (tag: string): boolean => removed.some((parent) => tag.toLowerCase().startsWith(parent));
  return tagsIn(step.target).filter((tag) => !tagsIn(step.current).includes(tag) || isChild(tag));
}
