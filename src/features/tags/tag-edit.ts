import { uniq } from 'es-toolkit';
import { type Anki, lookUpNotes, type NoteInfo, unknownNotes, writeAndRead } from '../../anki';
import { InputError } from '../../errors';
import type { Plan } from '../../toolkit';
import { mentionNotes } from '../cards';
import { noteTags } from './note-tags.kind';
import { hasTag } from './tag-names';

interface TagEdit<Extra> {
  /** The summary, up to the notes that it names. */
  summary: string;
  /** A note's tags as the write should leave them. */
  predict: (tags: string[]) => string[];
  /** `present` is every tag that those notes have. */
  write: (notes: number[], present: string[]) => Promise<void>;
  /** Result keys, from the tags that some note gained and that some note lost. */
  report: (gained: string[], lost: string[]) => Extra;
}

type Counts = { notesAffected: number; notFound?: number[] };

/** Edits those of the notes that exist. A real run reports what it really changed. */
export async function planTagEdit<Extra>(
  anki: Anki,
  ids: number[],
  edit: TagEdit<Extra>,
): Promise<Plan<Counts & Extra>> {
  const { found, unknown } = await lookUpNotes(anki, ids);
  if (found.length === 0) throw new InputError(unknownNotes(unknown));
  const notes = found.map(({ noteId }) => noteId);

  const resultFor = (tagsAfter: string[][]): Counts & Extra => {
    const changes = found.map(({ tags: old }, i) => {
      const now = tagsAfter[i] ?? [];
      return { gained: now.filter((tag) => !hasTag(old, tag)), lost: old.filter((tag) => !hasTag(now, tag)) };
    });
    return {
      notesAffected: changes.filter(({ gained, lost }) => gained.length + lost.length > 0).length,
      notFound: unknown.length > 0 ? unknown : undefined,
      ...edit.report(
        uniq(changes.flatMap(({ gained }) => gained)),
        uniq(changes.flatMap(({ lost }) => lost)),
      ),
    };
  };
  return {
    summary: async () => `${edit.summary} ${await mentionNotes(anki, found)}`,
    touches: noteTags.of(notes),
    preview: resultFor(found.map(({ tags }) => edit.predict(tags))),
    async apply() {
      const resultOf = (after: (NoteInfo | undefined)[]): Counts & Extra =>
        resultFor(after.map((note) => note?.tags ?? []));
      const after = await writeAndRead(
        edit.write(notes, uniq(found.flatMap(({ tags }) => tags))),
        anki.call('notesInfo', { notes }),
        (now) => resultOf(now).notesAffected > 0,
      );
      return after && resultOf(after);
    },
  };
}
