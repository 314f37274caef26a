import { ACTIONS, type ArgumentsFor, type Gives, type Takes } from '../../actions/vocabulary';
import type { Collection } from '../../collection';
import type { Call } from '../../requests/link';
import { connectActions } from './connect';
import { guiActions } from './gui';
import { syncActions } from './sync';

/** A collection's actions, and those that only Anki has. */
export const ANKI_ACTIONS = { ...ACTIONS, ...connectActions, ...guiActions, ...syncActions };

export type AnkiActions = typeof ANKI_ACTIONS;
export type AnkiAction = keyof AnkiActions;
export type AnkiParams<A extends AnkiAction> = Takes<AnkiActions[A]>;
export type AnkiResult<A extends AnkiAction> = Gives<AnkiActions[A]>;

/** Anki, as its fallbacks see it. */
export interface Anki extends Collection {
  /** By the last reply. It costs no request, and will do where a wrong guess is harmless. Else use `isRewrite`. */
  seemsRewrite: boolean;
  /** Whether this is AnkiConnect as it was rewritten in October 2026. `fallbacks/rewrite/` holds what only that needs. */
  isRewrite(): Promise<boolean>;
  lastWrite?: Call;
  call<A extends AnkiAction>(action: A, ...params: ArgumentsFor<AnkiActions[A]>): Promise<AnkiResult<A>>;
}

/** For each action, a function that does its job with other actions, on a link that lacks it. */
export type Fallbacks = {
  [A in AnkiAction]?: (anki: Anki, params: AnkiParams<A>) => Promise<AnkiResult<A>>;
};
