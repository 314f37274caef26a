import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineWrite, type Input, nonBlank, type PlanOf, quote, success, Tool } from '../../toolkit';
import { cssFlags, flagsOf } from './css-info';
import { noteTypes } from './note-types.kind';
import { NoteTypesService } from './note-types.service';

const tool = defineWrite({
  name: 'updateModelStyling',
  title: "Replace a note type's CSS",
  description: "Replace all of a note type's CSS. Read it first with modelStyling.",
  effect: 'change',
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

@Tool(tool)
export class UpdateModelStylingTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({ modelName, css }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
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
      },
      apply: () => this.anki.call('updateModelStyling', { model: { name: type.name, css } }),
    };
  }
}
