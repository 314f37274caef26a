import type { Backend, Params } from './types';
import type { Windows } from './windows';

/** The add-on's actions that the bridge answers. The bridge's own are not offered by the front. */
export const collectionActions = `
  addNote addNotes addTags answerCards areSuspended canAddNotes canAddNotesWithErrorDetail cardReviews
  cardsInfo cardsModTime cardsToNotes changeDeck clearUnusedTags cloneDeckConfigId createDeck createModel
  deckNames deckNamesAndIds deleteDecks deleteMediaFile deleteNotes exportPackage findCards findModelsById
  findModelsByName findNotes forgetCards getActiveProfile getDeckConfig getDeckStats getDecks getEaseFactors
  getIntervals getLatestReviewID getMediaDirPath getMediaFilesNames getNoteTags getNumCardsReviewedByDay
  getNumCardsReviewedToday getProfiles getReviewsOfCards getTags importPackage insertReviews modelFieldAdd
  modelFieldNames modelFieldRemove modelFieldRename modelFieldReposition modelNames modelNamesAndIds
  modelStyling modelTemplates notesInfo notesModTime removeTags replaceTags retrieveMediaFile saveDeckConfig
  setDeckConfigId setDueDate setEaseFactors setSpecificValueOfCard storeMediaFile suspend unsuspend
  updateModelStyling updateModelTemplates updateNote updateNoteFields updateNoteTags
  modelTemplateAdd modelTemplateRemove findAndReplaceInModels
  modelFieldSetFont modelFieldSetFontSize modelFieldSetDescription`
  .trim()
  .split(/\s+/);

export type Engine = Pick<Backend, 'call' | 'python'>;
export interface Context {
  windows: Windows;
  inMulti: boolean;
  countWrite: () => void;
}
export type Handler = (params: Params, engine: Engine, context: Context) => unknown;

export function refuse(message: string): never {
  throw new Error(message);
}

/** The rest, as an Anki answers that shows its deck list and is not logged in to sync. */
export const windowActions: Record<string, Handler> = {
  sync: (_params, _engine, { windows }) => windows.sync?.() ?? refuse('sync: auth not configured'),
  guiAddCards: () => 0,
  guiAnswerCard: () => false,
  guiBrowse: ({ query }, engine) => engine.call('findCards', { query }),
  guiCurrentCard: () => refuse('Gui review is not currently active.'),
  guiDeckBrowser: () => null,
  async guiDeckOverview({ name }, engine) {
    const id = (await engine.call('deckNamesAndIds'))[name];
    // The overview builds a study queue, after which Anki refuses a card that is not at its top.
    if (id) await engine.python(`col.decks.select(${id}); col.sched.get_queued_cards()`);
    return id !== undefined;
  },
  guiEditNote: () => null,
  guiSelectCard: () => false,
  guiSelectedNotes: () => [],
  guiShowAnswer: () => false,
  guiShowQuestion: () => false,
  async guiUndo(_params, engine) {
    await engine.python('if col.undo_status().undo: col.undo()');
    return true;
  },
};
