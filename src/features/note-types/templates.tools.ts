import { unionBy } from 'es-toolkit';
import { z } from 'zod';
import { allOf, Collection, ofNoteType } from '../../collection';
import { InputError } from '../../errors';
import type { Parts } from '../../journal';
import {
  defineTool,
  defineWrite,
  nonBlank,
  prose,
  quote,
  quoteAll,
  sentences,
  success,
  Tool,
} from '../../toolkit';
import type { Input, Output, PlanOf } from '../../toolkit';
import { force } from '../cards';
import { ankiHubWarning } from '../tags';
import { BlankCards, blankCardsOutput } from './blank-cards';
import { cardsOfNewTemplates } from './new-templates';
import { substitutionNote } from './note-type';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';
import { ONE_WAY_SYNC, side } from './rules';
import { checkTemplates } from './template-rules';
import { cardTemplates } from './templates.kind';

const modelTemplates = defineTool({
  name: 'modelTemplates',
  title: "Read a note type's templates",
  description: "Get a note type's card templates.",
  effect: 'read',
  isVerbatim: true,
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
  needs: 'editing of note types',
  idempotent: true,
  input: {
    modelName: nonBlank,
    templates: z.record(z.string(), z.object({ Front: side, Back: side })),
    create: z.boolean().optional(),
    force,
  },
  output: {
    success,
    modelName: z.string(),
    templateCount: z.number(),
    cards_added: z.number().optional(),
    ...blankCardsOutput,
  },
});

@Tool(updateModelTemplates)
export class UpdateModelTemplatesTool {
  constructor(
    private readonly collection: Collection,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({
    modelName,
    templates,
    create,
    force,
  }: Input<typeof updateModelTemplates>): Promise<PlanOf<typeof updateModelTemplates>> {
    const type = await this.noteTypes.getExactly(modelName);
    const names = type.templates.map(({ name }) => name);
    const choices = `The templates of ${quote(type.name)} are ${quoteAll(names)}.`;
    const given = Object.entries(templates);
    if (given.length === 0) throw new InputError(`templates is empty. ${choices}`);
    const added = given.filter(([name]) => !names.includes(name));
    // Anki would skip it silently.
    if (added[0] && !create)
      throw new InputError(`There is no template ${quote(added[0][0])}. ${choices} To add one, set create.`);
    const asked = given.map(([name, { Front, Back }]) => ({ name, front: Front, back: Back }));
    const kept = type.templates.map((old) => asked.find(({ name }) => name === old.name) ?? old);
    checkTemplates({ ...type, templates: unionBy(kept, asked, ({ name }) => name) });

    const isReplacing = added.length < given.length;
    const news = added.length > 0 && { cards_added: await cardsOfNewTemplates(this.collection, type, added) };
    const blanks = new BlankCards();
    await blanks.seeAll(this.collection, type, { ...type, templates: kept });
    const blank = await blanks.report(this.collection, force);
    const warning = sentences(blank.warning, news && ONE_WAY_SYNC, ankiHubWarning(type));
    return {
      summary: `${news ? 'Added' : 'Replaced'} templates of ${quote(type.name)}`,
      touches: [
        ...(isReplacing ? editedType(type) : []),
        ...cardTemplates
          .of(added.map(([template]) => ({ noteType: type.id, template })))
          .map((named) => ({ ...named, asWritten: (state: Parts) => ({ ...state, 'studied cards': 0 }) })),
      ],
      preview: { modelName: type.name, templateCount: given.length, ...news, ...blank, warning },
      apply: async () => {
        if (isReplacing)
          await this.collection.call('updateModelTemplates', { model: { name: type.name, templates } });
        let cardsAdded = 0;
        for (const [i, [Name, sides]] of added.entries()) {
          const [, cards] = await Promise.all([
            this.collection.call('modelTemplateAdd', { modelName: type.name, template: { Name, ...sides } }),
            this.collection.call('findCards', {
              query: allOf(ofNoteType(type.id), `card:${names.length + i + 1}`),
            }),
          ]);
          cardsAdded += cards.length;
        }
        return news ? { cards_added: cardsAdded } : undefined;
      },
    };
  }
}
