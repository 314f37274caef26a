import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { InputError } from '../../errors';
import { defineTool, type Input, nonBlank, type Output, quote, quoteAll, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { NoteTypesService } from './note-types.service';
import { checkTemplate, side } from './template-rules';

const tool = defineTool({
  name: 'updateModelTemplates',
  title: "Replace a note type's templates",
  description: 'Replace existing card templates, keyed by name. Read them first with modelTemplates.',
  effect: 'change',
  idempotent: true,
  input: { modelName: nonBlank, templates: z.record(z.string(), z.object({ Front: side, Back: side })) },
  output: { success, modelName: z.string(), templateCount: z.number(), ...recorded },
});

@Tool(tool)
export class UpdateModelTemplatesTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
    private readonly journal: Journal,
  ) {}

  async run({ modelName, templates }: Input<typeof tool>): Promise<Output<typeof tool>> {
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

    const plan = {
      summary: `Replaced templates of ${quote(type.name)}`,
      touches: { noteTypes: [type.name] },
    };
    return this.journal.record(plan, async () => {
      await this.anki.call('updateModelTemplates', { model: { name: type.name, templates } });
      return { modelName: type.name, templateCount: given.length };
    });
  }
}
