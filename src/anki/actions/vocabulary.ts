import type { z } from 'zod';
import { bulkActions } from './bulk';
import { cardActions } from './cards';
import { deckSettingsActions } from './deck-settings';
import { deckActions } from './decks';
import { fileActions } from './files';
import { guiActions } from './gui';
import { importActions } from './imports';
import { noteTypeActions } from './note-types';
import { noteActions } from './notes';
import { planningActions } from './planning';
import { presetActions } from './presets';
import { schedulingActions } from './scheduling';
import { statisticsActions } from './statistics';
import { syncActions } from './sync';

/** Every action, with its parameters and the shape of its reply. */
export const ACTIONS = {
  ...bulkActions,
  ...cardActions,
  ...deckActions,
  ...deckSettingsActions,
  ...fileActions,
  ...guiActions,
  ...importActions,
  ...noteActions,
  ...noteTypeActions,
  ...planningActions,
  ...presetActions,
  ...schedulingActions,
  ...statisticsActions,
  ...syncActions,
};

export type ActionName = keyof typeof ACTIONS;
export type ParamsOf<A extends ActionName> = Exclude<(typeof ACTIONS)[A]['params'], undefined>;
export type ResultOf<A extends ActionName> = z.output<(typeof ACTIONS)[A]['result']>;
export type ParamsArgument<A extends ActionName> = [ParamsOf<A>] extends [void] ? [] : [params: ParamsOf<A>];

/** Whatever runs actions. */
export interface Anki {
  /** By the last reply. It costs no request, and will do where a wrong guess is harmless. Else use `isRewrite`. */
  seemsRewrite: boolean;
  /** Whether this is AnkiConnect as it was rewritten in October 2026. `fallbacks/rewrite/` holds what only that needs. */
  isRewrite(): Promise<boolean>;
  lastWrite?: { action: string; params?: object };
  call<A extends ActionName>(action: A, ...params: ParamsArgument<A>): Promise<ResultOf<A>>;
  lookAndWrite<T, R>(look: () => Promise<T>, write: (found: T) => Promise<R>): Promise<R>;
}

/** For each action, a function that does its job with other actions, on a link that lacks it. */
export type Fallbacks = { [A in ActionName]?: (anki: Anki, params: ParamsOf<A>) => Promise<ResultOf<A>> };
