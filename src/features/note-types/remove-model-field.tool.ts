import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { InputError } from '../../errors';
import { defineTool, type Input, nonBlank, type Output, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { ONE_WAY_SYNC } from './field-rules';
import { requireField } from './note-type';
import { NoteTypesService } from './note-types.service';

const tool = defineTool({
  name: 'removeModelField',
  title: 'Remove a field from a note type',
  description:
    'Remove a field, and its text from every note. Ask the user first. Forces a one-way sync, so sync first.',
  effect: 'delete',
  input: { modelName: nonBlank, fieldName: nonBlank, confirmDeletion: z.boolean() },
  output: { success, modelName: z.string(), fieldName: z.string(), ...recorded },
});

@Tool(tool)
export class RemoveModelFieldTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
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
    const plan = {
      summary: `Removed the field ${quote(fieldName)} from ${quote(type.name)}`,
      touches: { noteTypes: [type.name], fields: [{ noteType: type.name, field: fieldName }] },
    };
    return this.journal.record(plan, async () => {
      await this.anki.call('modelFieldRemove', { modelName: type.name, fieldName });
      return { modelName: type.name, fieldName, warning: ONE_WAY_SYNC };
    });
  }
}
