import { z } from 'zod';
import { defineTool, id, type Input, nonBlank, type Output, prose, success, Tool } from '../../toolkit';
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
  },
});

@Tool(tool)
export class UpdateNoteFieldsTool {
  constructor(private readonly editor: NoteEditor) {}

  async run({ note, format, dry_run: dryRun }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { modelName, changes, cards, problems, notices } = await this.editor.update({
      ...note,
      format,
      dryRun,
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
  }
}
