import { ConfigError, InputError } from '../../../errors';
import { digestOf } from '../../files';
import { eachMediaFile } from '../../media';
import { GET_OUR_ADDON } from '../../refusal';
import type { Anki, Fallbacks } from '../actions/vocabulary';
import { bulkFallbacks } from './bulk';
import { cardFallbacks } from './cards';
import { deckSettingsFallbacks } from './deck-settings';
import { exportNotes } from './export';
import { fieldFallbacks } from './fields';
import { noteFallbacks } from './notes';
import { packageOverlap } from './package-overlap';
import { planningFallbacks } from './planning';
import { queueRebuilder } from './queue/rebuild';
import { scheduleFallbacks } from './schedules';
import { statisticsFallbacks } from './statistics';
import { syncStatus } from './sync-status';
import type { TemporaryDecks } from './temporary-decks';
import { undoStep } from './undo-step';

function needsAddon(job: string): (anki: Anki) => Promise<never> {
  return async (anki) => {
    // If Anki is closed, that is the thing to say.
    await anki.call('version');
    throw new ConfigError(`${job} is beyond AnkiConnect. ${GET_OUR_ADDON}`);
  };
}

export function allFallbacks(temporaryDecks: TemporaryDecks): Fallbacks {
  return {
    ...bulkFallbacks,
    ...cardFallbacks,
    ...deckSettingsFallbacks,
    ...fieldFallbacks,
    ...noteFallbacks,
    ...planningFallbacks,
    ...scheduleFallbacks,
    ...statisticsFallbacks,
    deleteCards: (_, { cards }) => temporaryDecks.deleteCards(cards),
    exportNotes: (anki, params) => exportNotes(anki, params, temporaryDecks),
    packageOverlap,
    studyQueue: queueRebuilder(),
    syncStatus,
    undoStep,

    burialStates: needsAddon('Burying cards'),
    fsrsPresets: needsAddon('Optimizing FSRS'),
    fsrsParams: needsAddon("Undoing a change of FSRS's parameters"),
    requireOwnActions: (anki, { job }) => needsAddon(job)(anki),
    restoreLoans: needsAddon('Undoing a change of a filtered deck'),
    setTemplateDeck: needsAddon("Changing a template's deck"),
    changeNoteType: needsAddon("Changing a note's type"),
    syncOneWay() {
      throw new InputError(
        'Nothing was synced: direction works only with --collection. Ask the user to press Sync in Anki and choose there.',
      );
    },

    async mediaDigests(anki, { names }) {
      const digests = [];
      for await (const [, bytes] of eachMediaFile(anki, names)) digests.push(bytes && digestOf(bytes));
      return digests;
    },
    deletedBefore: () => Promise.resolve([]),
    removableModels: () => Promise.resolve([]),
    exportModel: needsAddon('Removing a note type'),
    restoreModel: needsAddon('Bringing back a note type'),

    engineStatus: () => Promise.resolve(null),
  };
}
