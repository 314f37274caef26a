import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { InputError } from '../../errors';
import { defineTool, type Input, nonBlank, type Output, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { checkNewFieldName } from './field-rules';
import { requireField } from './note-type';
import { NoteTypesService } from './note-types.service';

const tool = defineTool({
  name: 'renameModelField',
  title: 'Rename a field of a note type',
  description: "Rename a note type's field. Its text stays and templates follow.",
  effect: 'change',
  input: { modelName: nonBlank, oldFieldName: nonBlank, newFieldName: nonBlank },
  output: { success, modelName: z.string(), oldFieldName: z.string(), newFieldName: z.string(), ...recorded },
});

@Tool(tool)
export class RenameModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const oldFieldName = requireField(type, input.oldFieldName);
    const { newFieldName } = input;
    if (newFieldName === oldFieldName)
      throw new InputError(`The field is already called ${quote(newFieldName)}.`);
    const others = type.fields.filter((field) => field !== oldFieldName);
    checkNewFieldName(newFieldName, others);

    const renaming = { modelName: type.name, oldFieldName, newFieldName };
    const plan = {
      summary: `Renamed the field ${quote(oldFieldName)} of ${quote(type.name)} to ${quote(newFieldName)}`,
      touches: { noteTypes: [type.name] },
    };
    return this.journal.record(plan, async () => {
      await this.anki.call('modelFieldRename', renaming);
      return renaming;
    });
  }
}
