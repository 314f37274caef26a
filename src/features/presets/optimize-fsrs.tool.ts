import type { Type } from '@nestjs/common';
import { z } from 'zod';
import { AnkiClient, fsrsFit, type ResultOf } from '../../anki';
import { Settings } from '../../config/settings';
import { InputError } from '../../errors';
import type { Place } from '../../journal';
import {
  chooseSource,
  defineWrite,
  type Input,
  type Pace,
  type PlanOf,
  prose,
  source,
  success,
  Tool,
} from '../../toolkit';
import { DecksService } from '../decks';
import { CardStore, planOptimizing } from '../store';
import { presets } from './presets.kind';

const TOOLSETS = ['review', 'anki', 'store'] as const;

const tool = defineWrite({
  name: 'optimize_fsrs',
  title: 'Optimize FSRS',
  description:
    "Fit FSRS to the user's review history, for each options preset in use, and report the fit before and after (lower is better). Saves only with apply. A preset is shared by all its decks. No due date moves.",
  effect: 'change',
  toolsets: TOOLSETS,
  input: { deck_name: z.string().optional(), apply: z.boolean().default(false), source },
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
  },
});

@Tool(tool)
export class OptimizeFsrsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly store: CardStore,
    private readonly settings: Settings,
  ) {}

  places({ source, apply }: Input<typeof tool>): Promise<Type<Place>[]> {
    if (chooseSource(source, TOOLSETS, this.settings) === 'anki') return Promise.resolve([AnkiClient]);
    // Only looking must not keep the user from studying meanwhile.
    return Promise.resolve(apply ? [CardStore] : []);
  }

  plan(input: Input<typeof tool>, pace: Pace): Promise<PlanOf<typeof tool>> {
    if (chooseSource(input.source, TOOLSETS, this.settings) === 'anki') return this.planInAnki(input, pace);
    if (input.deck_name?.trim()) {
      throw new InputError(
        'The built-in store has one set of parameters for all its decks. Leave out deck_name.',
      );
    }
    return planOptimizing(this.store, input.apply, pace);
  }

  private async planInAnki(
    { deck_name, apply }: Input<typeof tool>,
    pace: Pace,
  ): Promise<PlanOf<typeof tool>> {
    const deck = deck_name?.trim() ? (await this.decks.get(deck_name)).name : undefined;
    const { enabled, presetIds } = await this.anki.call('fsrsPresets', { deck });
    const fits = [];
    for (const presetId of presetIds) {
      pace.progress(fits.length, presetIds.length, 'Fitting FSRS');
      const fitted = await this.anki.call('fitFsrs', { presetId });
      fits.push({ ...fitted, presetId, status: statusOf(fitted) });
    }
    const shown = fits.map((fit) => (fit.status === 'can_improve' ? fit : { ...fit, params: undefined }));
    const saving = fits.filter(({ status }) => apply && status === 'can_improve');
    return {
      summary: 'Optimized FSRS',
      touches: presets.of(saving.map(({ presetId }) => presetId)),
      preview: { fsrsEnabled: enabled, presets: shown, message: enabled ? undefined : FSRS_IS_OFF },
      apply: async () => {
        await Promise.all(
          saving.map(({ presetId, params }) => this.anki.call('saveFsrsParams', { presetId, params })),
        );
        return { presets: shown.map((fit) => (apply && fit.params ? { ...fit, status: 'saved' } : fit)) };
      },
    };
  }
}

const FSRS_IS_OFF =
  "FSRS is off, so parameters have no effect until it is switched on in Anki's deck options.";

function statusOf({
  params,
  before,
  after,
}: ResultOf<'fitFsrs'>): 'can_improve' | 'already_optimal' | 'too_few_reviews' {
  if (params.length === 0 || !before || !after) return 'too_few_reviews';
  return after.logLoss < before.logLoss ? 'can_improve' : 'already_optimal';
}
