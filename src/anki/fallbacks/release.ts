import type { Anki } from '../actions/vocabulary';

export const GET_OUR_ADDON =
  'Run "ankimcp setup anki" to install our own add-on, or open its file with Anki (server_status says where it is), then restart Anki.';

/** Whether this is AnkiConnect as it was rewritten in October 2026. `rewrite/` holds what only that needs. */
export const isRewrite = async (anki: Anki): Promise<boolean> =>
  (await anki.call('ankiConnectRelease')) === 'rewrite';
