import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { AnkiClient, lookIfLost, lookUpNotes, noteIds, unknownNotes } from '../../anki';
import { InputError } from '../../errors';
import { defineWrite, ids, type Input, type PlanOf, prose, success, Tool, unchanged } from '../../toolkit';
import { mentionNotes } from '../cards';
import { MAX_NOTES } from './schemas';
import { secondDeletionWarning, wholeNotes } from './whole-notes.kind';

const tool = defineWrite({
  name: 'deleteNotes',
  title: 'Delete notes',
  description: 'Delete notes with all their cards. Set confirmDeletion only once the user has agreed.',
  effect: 'delete',
  idempotent: true,
  input: { notes: ids(MAX_NOTES), confirmDeletion: z.boolean() },
  output: {
    success,
    deletedCount: z.number(),
    deletedNoteIds: z.array(z.number()),
    cardsDeleted: z.number(),
    notFoundCount: z.number(),
    requestedIds: z.array(z.number()),
    message: prose,
  },
});

@Tool(tool)
export class DeleteNotesTool {
  constructor(private readonly anki: AnkiClient) {}

  async plan({ notes: requestedIds, confirmDeletion }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    if (!confirmDeletion) {
      throw new InputError('Nothing was deleted. Ask the user, then call again with confirmDeletion: true.');
    }
    const [{ found, unknown }, warning] = await Promise.all([
      lookUpNotes(this.anki, requestedIds),
      secondDeletionWarning(this.anki, requestedIds),
    ]);
    const notes = found.map(({ noteId }) => noteId);
    const preview = {
      ...{ deletedCount: notes.length, deletedNoteIds: notes, notFoundCount: unknown.length, requestedIds },
      cardsDeleted: sumBy(found, ({ cards }) => cards.length),
      message: unknownNotes(unknown),
    };
    if (notes.length === 0) return unchanged(preview);
    const areGone = async (): Promise<boolean> =>
      (await this.anki.call('findNotes', { query: noteIds(notes) })).length === 0;
    return {
      summary: async () => `Deleted ${await mentionNotes(this.anki, found)}`,
      touches: wholeNotes.of(notes),
      preview: { ...preview, ...(warning && { warning }) },
      apply: async () => void (await lookIfLost(this.anki.call('deleteNotes', { notes }), areGone)),
    };
  }
}
