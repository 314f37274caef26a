import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { InputError } from '../../errors';
import {
  defineWrite,
  type Input,
  nonBlank,
  type PlanOf,
  quote,
  quoteAll,
  success,
  Tool,
} from '../../toolkit';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';
import { checkTemplate, side } from './template-rules';

const tool = defineWrite({
  name: 'updateModelTemplates',
  title: "Replace a note type's templates",
  description: 'Replace existing card templates, keyed by name. Read them first with modelTemplates.',
  effect: 'change',
  idempotent: true,
  input: { modelName: nonBlank, templates: z.record(z.string(), z.object({ Front: side, Back: side })) },
  output: { success, modelName: z.string(), templateCount: z.number() },
});

@Tool(tool)
export class UpdateModelTemplatesTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({ modelName, templates }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const type = await this.noteTypes.getExactly(modelName);
    const names = type.templates.map(({ name }) => name);
    const choices = `The templates of ${quote(type.name)} are ${quoteAll(names)}.`;
    const given = Object.entries(templates);
    if (given.length === 0) throw new InputError(`templates is empty. ${choices}`);
    for (const [name, sides] of given) {
      // Anki would skip it silently.
      if (!names.includes(name)) throw new InputError(`There is no template ${quote(name)}. ${choices}`);
      checkTemplate(name, sides, type.fields);
    }

    return {
      summary: `Replaced templates of ${quote(type.name)}`,
      touches: editedType(type),
      preview: { modelName: type.name, templateCount: given.length },
      apply: () => this.anki.call('updateModelTemplates', { model: { name: type.name, templates } }),
    };
  }
}
