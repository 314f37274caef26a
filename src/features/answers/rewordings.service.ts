import { Injectable, Logger } from '@nestjs/common';
import { compact } from 'es-toolkit';
import { allOf, Collection, type CardInfo, fieldEntries, type NoteEdit, noteIds } from '../../collection';
import { Settings } from '../../config/settings';
import { fieldText } from '../../content/text';
import { messageOf } from '../../errors';
import { type NoteRecord, shortHash } from './record';
import { RecordFiles } from './record-files.service';

/** The cards that have given trouble, as an Anki search. */
export const TROUBLED = 'prop:lapses>0 OR rated:30:1';

/** An edit of more notes at once is tidying. */
const MAX_REWORDED = 100;

/** Notes down when the words of a troubled note are changed, so that its reviews can be told apart. */
@Injectable()
export class Rewordings {
  private readonly logger = new Logger(Rewordings.name);

  constructor(
    private readonly collection: Collection,
    private readonly files: RecordFiles,
    private readonly settings: Settings,
  ) {}

  /** Runs `write`, which makes the edits. A failure to note them down does not fail it. */
  async around(edits: NoteEdit[], write: () => Promise<unknown>): Promise<void> {
    if (!this.settings.answerLog || edits.length === 0 || edits.length > MAX_REWORDED)
      return void (await write());
    const query = allOf(noteIds(edits.map(({ id }) => id)), TROUBLED);
    // Issued first and in the same tick, the read shares the write's request and sees the old text.
    const [notes] = await Promise.all([
      this.collection.call('notesInfo', { query }).catch(() => []),
      write(),
    ]);
    for (const note of compact(notes)) {
      const before = Object.fromEntries(fieldEntries(note));
      const after = { ...before, ...edits.find(({ id }) => id === note.noteId)?.fields };
      const was = hashOf(before);
      if (was === hashOf(after)) continue;
      await this.files
        .update(note.noteId, ({ rewordings }) => ({ rewordings: [...rewordings, { at: Date.now(), was }] }))
        .catch((error: unknown) => this.logger.warn(`A rewording was not noted down: ${messageOf(error)}`));
    }
  }
}

/** The time of the latest rewording that still stands: a note that has its old words back was not reworded. */
export function rewordedAt(card: CardInfo, { rewordings }: NoteRecord): number | undefined {
  if (rewordings.length === 0) return undefined;
  const now = hashOf(Object.fromEntries(fieldEntries(card)));
  const undone = rewordings.findIndex(({ was }) => was === now);
  return (undone < 0 ? rewordings : rewordings.slice(0, undone)).at(-1)?.at;
}

/** Formatting, sounds and the names and order of fields make no difference. */
function hashOf(fields: Record<string, string>): string {
  const texts = Object.values(fields).map((html) =>
    fieldText(html)
      .replace(/\[sound:[^\]]*\]|\s/g, '')
      .normalize(),
  );
  return shortHash(texts.filter(Boolean).sort().join('\n'));
}
