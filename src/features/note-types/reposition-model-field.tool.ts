import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Input, nonBlank, type Output, prose, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { checkPosition, ONE_WAY_SYNC } from './field-rules';
import { requireField } from './note-type';
import { NoteTypesService } from './note-types.service';

const tool = defineTool({
  name: 'repositionModelField',
  title: 'Move a field of a note type',
  description: "Move a note type's field to index (0 is first). Forces a one-way sync, so sync first.",
  effect: 'change',
  idempotent: true,
  input: { modelName: nonBlank, fieldName: nonBlank, index: z.int().nonnegative() },
  output: {
    success,
    modelName: z.string(),
    fieldName: z.string(),
    newIndex: z.number(),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class RepositionModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
    private readonly journal: Journal,
  ) {}

  async run({ index, ...input }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const field = { modelName: type.name, fieldName: requireField(type, input.fieldName) };
    checkPosition(index, type.fields.length - 1);
    if (type.fields[index] === field.fieldName)
      return { ...field, newIndex: index, message: 'It was already there.' };

    const plan = {
      summary: `Moved the field ${quote(field.fieldName)} of ${quote(type.name)}`,
      touches: { noteTypes: [type.name] },
    };
    return this.journal.record(plan, async () => {
      await this.anki.call('modelFieldReposition', { ...field, index });
      return { ...field, newIndex: index, warning: ONE_WAY_SYNC };
    });
  }
}
