import { z } from 'zod';
import { InputError } from '../../errors';
import { defineTool, ids, type Input, type Output, prose, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { NotesService, unknownNotes } from './notes.service';
import { MAX_NOTES } from './schemas';

const tool = defineTool({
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
    ...recorded,
  },
});

@Tool(tool)
export class DeleteNotesTool {
  constructor(
    private readonly notes: NotesService,
    private readonly journal: Journal,
  ) {}

  async run({ notes, confirmDeletion }: Input<typeof tool>): Promise<Output<typeof tool>> {
    if (!confirmDeletion) {
      throw new InputError('Nothing was deleted. Ask the user, then call again with confirmDeletion: true.');
    }
    return this.journal.record({ summary: 'Deleted notes', touches: { wholeNotes: notes } }, async () => {
      const { found, unknown } = await this.notes.delete(notes);
      return {
        deletedCount: found.length,
        deletedNoteIds: found.map(({ noteId }) => noteId),
        cardsDeleted: found.reduce((sum, { cards }) => sum + cards.length, 0),
        notFoundCount: unknown.length,
        requestedIds: notes,
        message: unknownNotes(unknown),
      };
    });
  }
}
