import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { InputError } from '../../errors';
import { defineWrite, type Input, nonBlank, type PlanOf, quote, success, Tool } from '../../toolkit';
import { ONE_WAY_SYNC } from './field-rules';
import { typeFields } from './fields.kind';
import { requireField } from './note-type';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';

const tool = defineWrite({
  name: 'removeModelField',
  title: 'Remove a field from a note type',
  description:
    'Remove a field, and its text from every note. Ask the user first. Forces a one-way sync, so sync first.',
  effect: 'delete',
  input: { modelName: nonBlank, fieldName: nonBlank, confirmDeletion: z.boolean() },
  output: { success, modelName: z.string(), fieldName: z.string() },
});

@Tool(tool)
export class RemoveModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const fieldName = requireField(type, input.fieldName);
    if (type.fields.length === 1) {
      throw new InputError(
        `${quote(fieldName)} is the only field of ${quote(type.name)}, which must keep one.`,
      );
    }
    if (!input.confirmDeletion) {
      throw new InputError(
        `Removing ${quote(fieldName)} erases its text in every ${quote(type.name)} note. Ask the user, then set confirmDeletion to true.`,
      );
    }
    return {
      summary: `Removed the field ${quote(fieldName)} from ${quote(type.name)}`,
      touches: [...editedType(type), ...typeFields.of([{ noteType: type.id, field: fieldName }])],
      preview: { modelName: type.name, fieldName, warning: ONE_WAY_SYNC },
      apply: () => this.anki.call('modelFieldRemove', { modelName: type.name, fieldName }),
    };
  }
}
