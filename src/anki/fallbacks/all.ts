import { ConfigError, InputError } from '../../errors';
import type { Fallbacks } from '../actions/vocabulary';
import { cardFallbacks } from './cards';
import { exportNotes } from './export';
import { noteFallbacks } from './notes';
import { OLDER_RELEASES } from './older-releases';
import { queueRebuilder } from './queue/rebuild';
import { GET_OUR_ADDON } from './release';
import { scheduleFallbacks } from './schedules';
import { statisticsFallbacks } from './statistics';
import type { TemporaryDecks } from './temporary-decks';
import { undoStep } from './undo-step';

function needsAddon(job: string): () => Promise<never> {
  return () => Promise.reject(new ConfigError(`${job} is beyond AnkiConnect. ${GET_OUR_ADDON}`));
}

export function allFallbacks(temporaryDecks: TemporaryDecks): Fallbacks {
  return {
    ...OLDER_RELEASES,
    ...cardFallbacks,
    ...noteFallbacks,
    ...scheduleFallbacks,
    ...statisticsFallbacks,
    exportNotes: (anki, params) => exportNotes(anki, params, temporaryDecks),
    studyQueue: queueRebuilder(),
    undoStep,

    burialStates: needsAddon('Burying cards'),
    fsrsPresets: needsAddon('Optimizing FSRS'),
    fsrsParams: needsAddon("Undoing a change of FSRS's parameters"),
    syncOneWay() {
      throw new InputError(
        'Nothing was synced: direction works only with --collection. Ask the user to press Sync in Anki and choose there.',
      );
    },

    engineStatus: () => Promise.resolve(null),
  };
}
