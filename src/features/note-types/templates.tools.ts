import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { InputError } from '../../errors';
import { defineTool, defineWrite, nonBlank, prose, quote, quoteAll, success, Tool } from '../../toolkit';
import type { Input, Output, PlanOf } from '../../toolkit';
import { cardsOfNewTemplates } from './new-templates';
import { substitutionNote } from './note-type';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';
import { checkTemplate, ONE_WAY_SYNC, side } from './rules';
import { cardTemplates } from './templates.kind';

const modelTemplates = defineTool({
  name: 'modelTemplates',
  title: "Read a note type's templates",
  description: "Get a note type's card templates (Front and Back HTML).",
  effect: 'read',
  input: { modelName: nonBlank },
  output: {
    success,
    modelName: z.string(),
    templates: z.record(z.string(), z.object({ Front: z.string(), Back: z.string() })),
    message: prose,
  },
});

@Tool(modelTemplates)
export class ModelTemplatesTool {
  constructor(private readonly noteTypes: NoteTypesService) {}

  async run({ modelName }: Input<typeof modelTemplates>): Promise<Output<typeof modelTemplates>> {
    const type = await this.noteTypes.get(modelName);
    const templates = type.templates.map(
      ({ name, front, back }) => [name, { Front: front, Back: back }] as const,
    );
    return {
      modelName: type.name,
      templates: Object.fromEntries(templates),
      message: substitutionNote(type),
    };
  }
}

const updateModelTemplates = defineWrite({
  name: 'updateModelTemplates',
  title: "Replace a note type's templates",
  description:
    'Replace existing card templates, keyed by name. Read them first with modelTemplates. create adds new ones, for every note of the type, and forces a one-way sync.',
  effect: 'change',
  idempotent: true,
  input: {
    modelName: nonBlank,
    templates: z.record(z.string(), z.object({ Front: side, Back: side })),
    create: z.boolean().optional(),
  },
  output: { success, modelName: z.string(), templateCount: z.number(), cards_added: z.number().optional() },
});

@Tool(updateModelTemplates)
export class UpdateModelTemplatesTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({
    modelName,
    templates,
    create,
  }: Input<typeof updateModelTemplates>): Promise<PlanOf<typeof updateModelTemplates>> {
    const type = await this.noteTypes.getExactly(modelName);
    const names = type.templates.map(({ name }) => name);
    const choices = `The templates of ${quote(type.name)} are ${quoteAll(names)}.`;
    const given = Object.entries(templates);
    if (given.length === 0) throw new InputError(`templates is empty. ${choices}`);
    for (const [name, sides] of given) {
      // Anki would skip it silently.
      if (!names.includes(name) && !create)
        throw new InputError(`There is no template ${quote(name)}. ${choices} To add one, set create.`);
      checkTemplate(name, sides, type.fields);
    }

    const added = given.filter(([name]) => !names.includes(name));
    const isReplacing = added.length < given.length;
    const news = added.length > 0 && {
      cards_added: await cardsOfNewTemplates(this.anki, type, added),
      warning: ONE_WAY_SYNC,
    };
    return {
      summary: `${news ? 'Added' : 'Replaced'} templates of ${quote(type.name)}`,
      touches: [
        ...(isReplacing ? editedType(type) : []),
        ...cardTemplates.of(added.map(([template]) => ({ noteType: type.id, template }))),
      ],
      preview: { modelName: type.name, templateCount: given.length, ...news },
      apply: async () => {
        if (isReplacing)
          await this.anki.call('updateModelTemplates', { model: { name: type.name, templates } });
        for (const [Name, sides] of added)
          await this.anki.call('modelTemplateAdd', { modelName: type.name, template: { Name, ...sides } });
      },
    };
  }
}
