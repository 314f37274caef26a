import type { z } from 'zod';
import { cardActions } from './cards';
import { collectionActions } from './collection';
import { deckActions } from './decks';
import { engineActions } from './engine';
import { guiActions } from './gui';
import { historyActions } from './history';
import { noteTypeActions } from './note-types';
import { noteActions } from './notes';
import { reviewActions } from './reviews';
import { transferActions } from './transfer';
import { studyActions } from './study';

/** Every action that we send, with its parameters and the shape of its reply. */
export const ACTIONS = {
  ...cardActions,
  ...collectionActions,
  ...deckActions,
  ...engineActions,
  ...guiActions,
  ...historyActions,
  ...noteActions,
  ...noteTypeActions,
  ...reviewActions,
  ...transferActions,
  ...studyActions,
};

export type ActionName = keyof typeof ACTIONS;
export type ParamsOf<A extends ActionName> = Exclude<(typeof ACTIONS)[A]['params'], undefined>;
export type ResultOf<A extends ActionName> = z.output<(typeof ACTIONS)[A]['result']>;
