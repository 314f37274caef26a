import { ConfigError, InputError } from '../../errors';
import type { Fallbacks } from '../actions/vocabulary';
import { noteIds } from '../search';
import { cardFallbacks } from './cards';
import { exportNotes } from './export';
import { noteTypeFallbacks } from './note-types';
import { noteFallbacks } from './notes';
import { queueRebuilder } from './queue/rebuild';
import { scheduleFallbacks } from './schedules';
import { statisticsFallbacks } from './statistics';
import type { TemporaryDecks } from './temporary-decks';

function needsAddon(job: string): () => Promise<never> {
  const advice = 'Run "ankimcp setup anki" to install our own add-on, then restart Anki.';
  return () => Promise.reject(new ConfigError(`${job} is beyond AnkiConnect. ${advice}`));
}

/** The actions that AnkiConnect lacks, or that its older releases do. */
export function allFallbacks(temporaryDecks: TemporaryDecks): Fallbacks {
  return {
    ...cardFallbacks,
    ...noteFallbacks,
    ...noteTypeFallbacks,
    ...scheduleFallbacks,
    ...statisticsFallbacks,
    exportNotes: (anki, params) => exportNotes(anki, params, temporaryDecks),
    studyQueue: queueRebuilder(),

    burialStates: needsAddon('Burying cards'),
    fsrsPresets: needsAddon('Optimizing FSRS'),
    fsrsParams: needsAddon("Undoing a change of FSRS's parameters"),
    syncOneWay() {
      throw new InputError(
        'Nothing was synced: direction works only with --collection. Ask the user to press Sync in Anki and choose there.',
      );
    },

    engineStatus: () => Promise.resolve(null),
    getActiveProfile: () => Promise.resolve(null),
    guiSelectCard: (anki, { card }) => anki.call('guiSelectNote', { note: card }),
    guiEditNote: (anki, { note }) => anki.call('guiBrowse', { query: noteIds([note]) }).then(() => 'browser'),
  };
}
