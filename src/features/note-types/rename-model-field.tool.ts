import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { InputError } from '../../errors';
import { defineWrite, type Input, nonBlank, type PlanOf, quote, success, Tool } from '../../toolkit';
import { checkNewFieldName } from './field-rules';
import { requireField } from './note-type';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';

const tool = defineWrite({
  name: 'renameModelField',
  title: 'Rename a field of a note type',
  description: "Rename a note type's field. Its text stays and templates follow.",
  effect: 'change',
  input: { modelName: nonBlank, oldFieldName: nonBlank, newFieldName: nonBlank },
  output: { success, modelName: z.string(), oldFieldName: z.string(), newFieldName: z.string() },
});

@Tool(tool)
export class RenameModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const oldFieldName = requireField(type, input.oldFieldName);
    const { newFieldName } = input;
    if (newFieldName === oldFieldName)
      throw new InputError(`The field is already called ${quote(newFieldName)}.`);
    const others = type.fields.filter((field) => field !== oldFieldName);
    checkNewFieldName(newFieldName, others);

    const renaming = { modelName: type.name, oldFieldName, newFieldName };
    return {
      summary: `Renamed the field ${quote(oldFieldName)} of ${quote(type.name)} to ${quote(newFieldName)}`,
      touches: editedType(type),
      preview: renaming,
      apply: () => this.anki.call('modelFieldRename', renaming),
    };
  }
}
