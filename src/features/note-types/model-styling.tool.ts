import { z } from 'zod';
import { defineTool, type Input, nonBlank, type Output, prose, success, Tool } from '../../toolkit';
import { cssFlags, flagsOf } from './css-info';
import { substitutionNote } from './note-type';
import { NoteTypesService } from './note-types.service';

const tool = defineTool({
  name: 'modelStyling',
  title: "Read a note type's CSS",
  description: "Get a note type's CSS.",
  effect: 'read',
  input: { modelName: nonBlank },
  output: {
    success,
    modelName: z.string(),
    css: z.string(),
    cssInfo: cssFlags.extend({ length: z.number() }),
    message: prose,
  },
});

@Tool(tool)
export class ModelStylingTool {
  constructor(private readonly noteTypes: NoteTypesService) {}

  async run({ modelName }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const type = await this.noteTypes.get(modelName);
    const { css } = type;
    return {
      modelName: type.name,
      css,
      cssInfo: { length: css.length, ...flagsOf(css) },
      message: substitutionNote(type),
    };
  }
}
