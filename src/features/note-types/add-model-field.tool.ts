import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Input, nonBlank, type Output, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { checkNewFieldName, checkPosition, ONE_WAY_SYNC } from './field-rules';
import { NoteTypesService } from './note-types.service';

const tool = defineTool({
  name: 'addModelField',
  title: 'Add a field to a note type',
  description: 'Add a field to a note type, last or at index. Forces a one-way sync, so sync first.',
  effect: 'add',
  input: { modelName: nonBlank, fieldName: nonBlank, index: z.int().nonnegative().optional() },
  output: {
    success,
    modelName: z.string(),
    fieldName: z.string(),
    index: z.number().nullable(),
    ...recorded,
  },
});

@Tool(tool)
export class AddModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
    private readonly journal: Journal,
  ) {}

  async run({ modelName, fieldName, index }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const type = await this.noteTypes.getExactly(modelName);
    checkNewFieldName(fieldName, type.fields);
    if (index !== undefined) checkPosition(index, type.fields.length);
    const plan = {
      summary: `Added the field ${quote(fieldName)} to ${quote(type.name)}`,
      touches: { noteTypes: [type.name], fields: [{ noteType: type.name, field: fieldName.normalize() }] },
    };
    return this.journal.record(plan, async () => {
      await this.anki.call('modelFieldAdd', { modelName: type.name, fieldName, index });
      return { modelName: type.name, fieldName, index: index ?? null, warning: ONE_WAY_SYNC };
    });
  }
}
