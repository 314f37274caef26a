import { z } from 'zod';
import { defineTool, id, type Input, nonBlank, type Output, prose, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { NoteEditor } from './note-editor.service';
import { cards, dryRunKeys, fields, messageFrom, writingOptions } from './schemas';

const attachments = z
  .array(z.object({ url: nonBlank, filename: nonBlank, fields: z.array(z.string()).min(1) }))
  .max(20)
  .optional();

const tool = defineTool({
  name: 'updateNoteFields',
  title: 'Edit a note',
  description:
    'Replace the given fields of a note; the others and its scheduling stay. audio and picture are downloaded and appended to their fields. format and dry_run are as in addNote.',
  effect: 'change',
  openWorld: true,
  input: { note: z.object({ id, fields, audio: attachments, picture: attachments }), ...writingOptions },
  output: {
    success,
    noteId: z.number(),
    modelName: z.string(),
    updatedFields: z.array(z.string()),
    fieldCount: z.number(),
    changes: z.record(z.string(), z.object({ from: z.string(), to: z.string() })).optional(),
    cards,
    ...dryRunKeys,
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class UpdateNoteFieldsTool {
  constructor(
    private readonly editor: NoteEditor,
    private readonly journal: Journal,
  ) {}

  async run({ note, format, dry_run: dryRun }: Input<typeof tool>): Promise<Output<typeof tool>> {
    return this.journal.record({ summary: `Edited note ${note.id}` }, async (change) => {
      const { modelName, changes, cards, problems, notices } = await this.editor.update({
        ...note,
        format,
        dryRun,
        change,
      });
      const updatedFields = Object.keys(changes);
      return {
        success: problems.length === 0,
        noteId: note.id,
        modelName,
        updatedFields,
        fieldCount: updatedFields.length,
        ...(dryRun && { dryRun, changes, cards, problems }),
        message: messageFrom(notices, dryRun),
      };
    });
  }
}
