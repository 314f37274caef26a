import { Injectable } from '@nestjs/common';
import type { ResultOf } from '../../anki/actions';
import { AnkiClient } from '../../anki/client/anki-client';
import type { ReportProgress } from '../../toolkit';
import { DecksService } from '../decks/decks.service';

type Fitted = ResultOf<'fitFsrs'>;

export interface PresetFit extends Fitted {
  presetId: number;
  status: 'can_improve' | 'already_optimal' | 'too_few_reviews';
}

@Injectable()
export class FsrsService {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
  ) {}

  /** Fits each preset that a deck and its subdecks use, or every preset in use. Nothing is saved. */
  async fit(
    deckName: string | undefined,
    progress: ReportProgress,
  ): Promise<{ enabled: boolean; fits: PresetFit[] }> {
    const deck = deckName?.trim() ? (await this.decks.get(deckName)).name : undefined;
    const { enabled, presetIds } = await this.anki.call('fsrsPresets', { deck });
    const fits: PresetFit[] = [];
    for (const presetId of presetIds) {
      progress(fits.length, presetIds.length, 'Fitting FSRS');
      const fitted = await this.anki.call('fitFsrs', { presetId });
      fits.push({ ...fitted, presetId, status: statusOf(fitted) });
    }
    return { enabled, fits };
  }

  async save(fits: PresetFit[]): Promise<void> {
    await Promise.all(
      fits.map(({ presetId, params }) => this.anki.call('saveFsrsParams', { presetId, params })),
    );
  }
}

function statusOf({ params, before, after }: Fitted): PresetFit['status'] {
  if (params.length === 0 || !before || !after) return 'too_few_reviews';
  return after.logLoss < before.logLoss ? 'can_improve' : 'already_optimal';
}
