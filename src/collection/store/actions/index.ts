import { addingOperations } from './adding';
import { cardOperations } from './cards';
import { deckOperations } from './decks';
import { fileOperations } from './files';
import { logOperations } from './log';
import { noteTypeOperations } from './note-types';
import { noteOperations } from './notes';
import type { Operations } from './operations';
import { schedulingOperations } from './scheduling';

export { fit } from '../fitting/fit';
export { importPackage, restorePackage } from '../packages';
export { notesWithFronts } from './adding';
export { streakUntil } from './log';

export const OPERATIONS: Operations = {
  ...addingOperations,
  ...cardOperations,
  ...deckOperations,
  ...fileOperations,
  ...logOperations,
  ...noteOperations,
  ...noteTypeOperations,
  ...schedulingOperations,
};
