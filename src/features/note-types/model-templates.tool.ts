import { z } from 'zod';
import { defineTool, type Input, nonBlank, type Output, prose, success, Tool } from '../../toolkit';
import { substitutionNote } from './note-type';
import { NoteTypesService } from './note-types.service';

const tool = defineTool({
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

@Tool(tool)
export class ModelTemplatesTool {
  constructor(private readonly noteTypes: NoteTypesService) {}

  async run({ modelName }: Input<typeof tool>): Promise<Output<typeof tool>> {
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
