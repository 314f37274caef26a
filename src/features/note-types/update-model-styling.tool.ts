import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Input, nonBlank, type Output, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { cssFlags, flagsOf } from './css-info';
import { NoteTypesService } from './note-types.service';

const tool = defineTool({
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
    ...recorded,
  },
});

@Tool(tool)
export class UpdateModelStylingTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly noteTypes: NoteTypesService,
    private readonly journal: Journal,
  ) {}

  async run({ modelName, css }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const type = await this.noteTypes.getExactly(modelName);
    const plan = {
      summary: `Replaced the styling of ${quote(type.name)}`,
      touches: { noteTypes: [type.name] },
    };
    return this.journal.record(plan, async () => {
      await this.anki.call('updateModelStyling', { model: { name: type.name, css } });
      return {
        modelName: type.name,
        cssLength: css.length,
        cssInfo: { hasRtlSupport: /direction\s*:\s*rtl/i.test(css), ...flagsOf(css) },
        oldCssLength: type.css.length,
        cssLengthChange: css.length - type.css.length,
      };
    });
  }
}
