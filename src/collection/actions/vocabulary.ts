import type { z } from 'zod';
import { bulkActions } from './bulk';
import { cardActions } from './cards';
import { deckSettingsActions } from './deck-settings';
import { deckActions } from './decks';
import { fileActions } from './files';
import { importActions } from './imports';
import { noteTypeActions } from './note-types';
import { noteActions } from './notes';
import { planningActions } from './planning';
import { presetActions } from './presets';
import { schedulingActions } from './scheduling';
import { statisticsActions } from './statistics';

/** Every action of a collection, with its parameters and the shape of its reply. */
export const ACTIONS = {
  ...bulkActions,
  ...cardActions,
  ...deckActions,
  ...deckSettingsActions,
  ...fileActions,
  ...importActions,
  ...noteActions,
  ...noteTypeActions,
  ...planningActions,
  ...presetActions,
  ...schedulingActions,
  ...statisticsActions,
};

type Typed = { params?: unknown; result: z.ZodType };
export type Takes<A extends Typed> = Exclude<A['params'], undefined>;
export type Gives<A extends Typed> = z.output<A['result']>;
export type ArgumentsFor<A extends Typed> = [Takes<A>] extends [void] ? [] : [params: Takes<A>];

export type Actions = typeof ACTIONS;
export type ActionName = keyof Actions;
export type ParamsOf<A extends ActionName> = Takes<Actions[A]>;
export type ResultOf<A extends ActionName> = Gives<Actions[A]>;
