import { z } from 'zod';
import { AnkiClient } from '../../anki';
import {
  defineWrite,
  type Input,
  nonBlank,
  type PlanOf,
  prose,
  quote,
  success,
  Tool,
  unchanged,
} from '../../toolkit';
import { checkPosition, ONE_WAY_SYNC } from './field-rules';
import { requireField } from './note-type';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';

const tool = defineWrite({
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
  },
});

@Tool(tool)
export class RepositionModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({ index, ...input }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const field = { modelName: type.name, fieldName: requireField(type, input.fieldName) };
    checkPosition(index, type.fields.length - 1);
    if (type.fields[index] === field.fieldName)
      return unchanged({ ...field, newIndex: index, message: 'It was already there.' });

    return {
      summary: `Moved the field ${quote(field.fieldName)} of ${quote(type.name)}`,
      touches: editedType(type),
      preview: { ...field, newIndex: index, warning: ONE_WAY_SYNC },
      apply: () => this.anki.call('modelFieldReposition', { ...field, index }),
    };
  }
}
