export { cardDecks } from './card-decks.kind';
export { cardMarks } from './card-marks.kind';
export { cardType, easeFactor, ratingName, waitOf } from './card-words';
export { CardsModule } from './cards.module';
export { CardsService, textOf } from './cards.service';
export { idsOrQuery, matchedOutput, planOnNotes, requireQuery, searchQuery } from './choice';
export { deleteFound, generatedCards } from './generated-cards.kind';
export { planFlag, planSuspension } from './marks';
export { deckOf, mention, mentionCards, mentionNoteIds, mentionNotes, wordsOf } from './mention';
export { dueDates } from './due-dates';
export { schedules } from './schedules.kind';
export {
  deckName,
  listedCard,
  listInput,
  listOutput,
  MAX_CARD_IDS,
  nextCard,
  type NextCard,
  order,
  shownCard,
  type ShownCard,
} from './schemas';
export { force, refuseUnlessUndoable } from './undoable';
