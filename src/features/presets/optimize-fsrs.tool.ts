import { z } from 'zod';
import { fsrsFit } from '../../anki/actions/engine';
import { defineTool, type Input, type Output, prose, success, Tool, type ToolCall } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { FsrsService } from './fsrs.service';

const tool = defineTool({
  name: 'optimize_fsrs',
  title: 'Optimize FSRS',
  description:
    "Fit FSRS to the user's review history, for each options preset in use, and report the fit before and after (lower is better). Saves only with apply. A preset is shared by all its decks. No due date moves.",
  effect: 'change',
  only: 'collection',
  input: { deck_name: z.string().optional(), apply: z.boolean().default(false) },
  output: {
    success,
    fsrsEnabled: z.boolean(),
    presets: z.array(
      z.object({
        name: z.string(),
        decks: z.array(z.string()),
        reviews: z.number(),
        status: z.enum(['saved', 'can_improve', 'already_optimal', 'too_few_reviews']),
        before: fsrsFit,
        after: fsrsFit,
        params: z.array(z.number()).optional(),
      }),
    ),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class OptimizeFsrsTool {
  constructor(
    private readonly fsrs: FsrsService,
    private readonly journal: Journal,
  ) {}

  async run({ deck_name, apply }: Input<typeof tool>, { progress }: ToolCall): Promise<Output<typeof tool>> {
    const { enabled, fits } = await this.fsrs.fit(deck_name, progress);
    const better = fits.filter(({ status }) => status === 'can_improve');
    const presets = apply ? better.map(({ presetId }) => presetId) : [];
    return this.journal.record({ summary: 'Optimized FSRS', touches: { presets } }, async () => {
      if (apply) await this.fsrs.save(better);
      return {
        fsrsEnabled: enabled,
        presets: fits.map((fit) =>
          better.includes(fit)
            ? { ...fit, status: apply ? 'saved' : fit.status }
            : { ...fit, params: undefined },
        ),
        message: enabled
          ? undefined
          : "FSRS is off, so parameters have no effect until it is switched on in Anki's deck options.",
      };
    });
  }
}
