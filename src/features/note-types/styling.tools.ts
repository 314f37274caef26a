import { z } from 'zod';
import { Collection } from '../../collection';
import { defineTool, defineWrite, nonBlank, prose, quote, success, Tool } from '../../toolkit';
import type { Input, Output, PlanOf } from '../../toolkit';
import { ankiHubWarning } from '../tags';
import { substitutionNote } from './note-type';
import { noteTypes } from './note-types.kind';
import { NoteTypesService } from './note-types.service';

const cssFlags = z.object({
  hasCardStyling: z.boolean(),
  hasFrontStyling: z.boolean(),
  hasBackStyling: z.boolean(),
  hasClozeStyling: z.boolean(),
});

function flagsOf(css: string): z.input<typeof cssFlags> {
  return {
    hasCardStyling: css.includes('.card'),
    hasFrontStyling: css.includes('.front'),
    hasBackStyling: css.includes('.back'),
    hasClozeStyling: css.includes('.cloze'),
  };
}

const modelStyling = defineTool({
  name: 'modelStyling',
  title: "Read a note type's CSS",
  description: "Get a note type's CSS.",
  effect: 'read',
  isVerbatim: true,
  input: { modelName: nonBlank },
  output: {
    success,
    modelName: z.string(),
    css: z.string(),
    cssInfo: cssFlags.extend({ length: z.number() }),
    message: prose,
  },
});

@Tool(modelStyling)
export class ModelStylingTool {
  constructor(private readonly noteTypes: NoteTypesService) {}

  async run({ modelName }: Input<typeof modelStyling>): Promise<Output<typeof modelStyling>> {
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

const updateModelStyling = defineWrite({
  name: 'updateModelStyling',
  title: "Replace a note type's CSS",
  description: "Replace all of a note type's CSS. Read it first with modelStyling.",
  effect: 'change',
  needs: 'editing of note types',
  idempotent: true,
  input: { modelName: nonBlank, css: z.string().min(1, 'it must not be empty') },
  output: {
    success,
    modelName: z.string(),
    cssLength: z.number(),
    cssInfo: cssFlags.extend({ hasRtlSupport: z.boolean() }),
    oldCssLength: z.number(),
    cssLengthChange: z.number(),
  },
});

@Tool(updateModelStyling)
export class UpdateModelStylingTool {
  constructor(
    private readonly collection: Collection,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({
    modelName,
    css,
  }: Input<typeof updateModelStyling>): Promise<PlanOf<typeof updateModelStyling>> {
    const type = await this.noteTypes.getExactly(modelName);
    return {
      summary: `Replaced the styling of ${quote(type.name)}`,
      touches: noteTypes.of([type.id]),
      preview: {
        modelName: type.name,
        cssLength: css.length,
        cssInfo: { hasRtlSupport: /direction\s*:\s*rtl/i.test(css), ...flagsOf(css) },
        oldCssLength: type.css.length,
        cssLengthChange: css.length - type.css.length,
        warning: ankiHubWarning(type),
      },
      apply: () => this.collection.call('updateModelStyling', { model: { name: type.name, css } }),
    };
  }
}
