import { partition, uniq } from 'es-toolkit';
import { type Collection, unknownNotes, writeAndRead } from '../../collection';
import { InputError } from '../../errors';
import type { Plan } from '../../toolkit';
import { mentionNoteIds, planOnNotes } from '../cards';
import { ankiHubNotes, ankiHubTagWarning } from './ankihub';
import { noteTags } from './note-tags.kind';
import { hasTag } from './tag-names';

export type TagsByNote = Map<number, string[]>;

interface TagEdit<Extra> {
  /** The summary, up to the notes that it names. */
  summary: string;
  /** A note's tags as the write should leave them. */
  predict: (tags: string[]) => string[];
  write: (notes: number[], tags: TagsByNote) => Promise<unknown>;
  /** Result keys, from the tags that some note gained and that some note lost. */
  report: (gained: string[], lost: string[], before: TagsByNote) => Extra;
}

type Counts = { notesAffected: number; notFound?: number[]; warning?: string };

/** Edits those of the notes that exist. A real run reports what it really changed. */
export function planTagEdit<Extra>(
  collection: Collection,
  choice: { notes?: number[]; query?: string },
  edit: TagEdit<Extra>,
): Promise<Plan<Counts & Extra>> {
  return planOnNotes(collection, choice, async (given): Promise<Plan<Counts & Extra>> => {
    const asked = uniq(given);
    const [found, [first], subscribed] = await Promise.all([
      collection.call('tagsOfNotes', { notes: asked }),
      collection.call('notesInfo', { notes: asked.slice(0, 1) }),
      ankiHubNotes(collection, asked).then((ids) => new Set(ids)),
    ]);
    const before: TagsByNote = new Map(asked.flatMap((note, i) => (found[i] ? [[note, found[i]]] : [])));
    const [notes, unknown] = partition(asked, (note) => before.has(note));
    if (notes.length === 0 && unknown.length > 0) throw new InputError(unknownNotes(unknown));

    const resultFor = (tagsAfter: (string[] | null)[]): Counts & Extra => {
      const changes = [...before].map(([note, old], i) => {
        const now = tagsAfter[i] ?? [];
        return { note, gained: lackedBy(old, now), lost: lackedBy(now, old) };
      });
      return {
        notesAffected: changes.filter(({ gained, lost }) => gained.length + lost.length > 0).length,
        notFound: unknown.length > 0 ? unknown : undefined,
        warning: ankiHubTagWarning(changes.filter(({ note }) => subscribed.has(note))),
        ...edit.report(
          uniq(changes.flatMap(({ gained }) => gained)),
          uniq(changes.flatMap(({ lost }) => lost)),
          before,
        ),
      };
    };
    return {
      summary: async () => `${edit.summary} ${await mentionNoteIds(collection, notes, first)}`,
      touches: noteTags.of(notes),
      preview: resultFor([...before.values()].map(edit.predict)),
      async apply() {
        const after = await writeAndRead(
          edit.write(notes, before),
          collection.call('tagsOfNotes', { notes }),
          (now) => resultFor(now).notesAffected > 0,
        );
        return after && resultFor(after);
      },
    };
  });
}

/** The exact comparison comes first, since it is far quicker and settles most. */
const lackedBy = (own: string[], tags: string[]): string[] =>
  tags.filter((tag) => !own.includes(tag) && !hasTag(own, tag));
