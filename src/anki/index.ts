export type { CardFacts, Marks, NoteEdit } from './actions/bulk';
export { type CardInfo, QUEUE } from './actions/cards';
export type { CardLoan, DeckRecord, OwnSettings, Preset } from './actions/deck-settings';
export type { Overlap } from './actions/imports';
export type { Model, Templates } from './actions/note-types';
export { type Addition, type NewNote, type NoteInfo, NOTES_PER_STEP } from './actions/notes';
export {
  type CardState,
  type DueMove,
  LOG_TYPE,
  type LoggedAnswer,
  type SchedulingFacts,
} from './actions/planning';
export { fsrsFit } from './actions/presets';
export type { CardSchedule, CardValues, QueueEntry, StudyQueue } from './actions/scheduling';
export type { AnswerCount, CardProperty, Review } from './actions/statistics';
export type { Direction, Loss, Losses, SyncFirst, SyncReport } from './actions/sync';
export type { Anki, ParamsOf, ResultOf } from './actions/vocabulary';
export { AnkiPackage } from './apkg/anki-package';
export type { PackageDeck, PackageNoteType } from './apkg/catalogue';
export { type PackageContents, buildPackage } from './apkg/new-package';
export { type CardRow, dataOf, dueAtHome, FIELD_SEPARATOR, type NoteRow, type ReviewRow } from './apkg/rows';
export { AnkiClient } from './client/anki-client';
export { AnkiError, isAnkiError, lookIfLost, onAnkiError, writeAndRead } from './client/anki-error';
export { keepsChanging } from './client/last-look';
export { AnkiModule } from './client/anki.module';
export { dateOfDay, DAY_MS, dayOf, dayOfDate, dayStart, DEFAULT_ROLLOVER, HOUR_MS } from './days';
export { deckCounts, type DeckCounts, todaysTotal } from './deck-counts';
export {
  allDecks,
  type Deck,
  DEFAULT_DECK_ID,
  DEFAULT_PRESET_ID,
  isTopLevel,
  isWithin,
  parentName,
  subtree,
} from './decks';
export { LEAVES_FILTERED_DECK, scheduleValues } from './fallbacks/schedules';
export { type Placement, strandedCards } from './fallbacks/temporary-decks';
export {
  digestOf,
  importPackage,
  OtherComputerError,
  sendMedia,
  unlessExported,
  withExported,
} from './files';
export { homelessCards } from './homeless';
export { findAddon } from './links/addon/discovery';
export { addonFile, ankiBases, howToInstall } from './links/addon/folder';
export { wantsAddon } from './links/desktop-link';
export type { Audience } from './links/link';
export {
  eachNote,
  eachNoteMatching,
  eachNoteOfTypes,
  fieldEntries,
  fieldsOf,
  findModel,
  lookUpNotes,
  requireCards,
  requireNote,
  setCardValues,
  unknownCards,
  unknownNotes,
} from './lookup';
export {
  allMediaNames,
  eachMediaFile,
  localMediaFolder,
  mediaDigests,
  mediaNamesLike,
  missingMedia,
  putMedia,
  readMedia,
} from './media';
export { asStored, findAgain, findName, folded, sameName, sameStored } from './names';
export { narrowSearch, SLACK } from './narrow-search';
export { allFieldNames, whyNoMatch } from './no-match';
export { fromModel, type NoteType } from './note-type';
export { allOf, cardIds, escape, inDecks, literal, noteIds, ofNoteType } from './search';
