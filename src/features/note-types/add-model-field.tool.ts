import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineWrite, type Input, nonBlank, type PlanOf, quote, success, Tool } from '../../toolkit';
import { checkNewFieldName, checkPosition, ONE_WAY_SYNC } from './field-rules';
import { typeFields } from './fields.kind';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';

const tool = defineWrite({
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
  },
});

@Tool(tool)
export class AddModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({ modelName, fieldName, index }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const type = await this.noteTypes.getExactly(modelName);
    checkNewFieldName(fieldName, type.fields);
    if (index !== undefined) checkPosition(index, type.fields.length);
    return {
      summary: `Added the field ${quote(fieldName)} to ${quote(type.name)}`,
      touches: [...editedType(type), ...typeFields.of([{ noteType: type.id, field: fieldName.normalize() }])],
      preview: { modelName: type.name, fieldName, index: index ?? null, warning: ONE_WAY_SYNC },
      apply: () => this.anki.call('modelFieldAdd', { modelName: type.name, fieldName, index }),
    };
  }
}
