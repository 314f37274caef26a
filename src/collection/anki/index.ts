export type { Direction, Loss, Losses, SyncReport } from './actions/sync';
export type { Anki, AnkiParams, AnkiResult } from './actions/vocabulary';
export { AnkiCollection } from './anki-collection';
export { strandedCards } from './fallbacks/temporary-decks';
export { addonFile } from './links/addon/folder';
