import { AnkimcpError, LostReplyError } from '../errors';
import { withoutMarks } from './actions/shapes';

const UPDATE =
  'ankimcp needs AnkiConnect 25.11 or later. Update it in Anki: Tools > Add-ons > Check for Updates.';

export const GET_OUR_ADDON =
  'Run "ankimcp setup anki" to install our own add-on, or open its file with Anki (server_status says where it is), then restart Anki.';

// The one place that knows Anki's error texts, which the store uses too. The first match wins.
const KNOWN = [
  { kind: 'unsupported', text: /^unsupported action|unexpected keyword argument/i, advice: UPDATE },
  { kind: 'brokenEditor', text: /no attribute 'buttonBox'/i },
  {
    kind: 'badKey',
    text: /valid api key must be provided/i,
    advice:
      "Set ANKI_CONNECT_API_KEY to the apiKey in the add-on's configuration, or leave it unset if that is null.",
  },
  {
    kind: 'noProfile',
    text: /collection is not available|^'NoneType' object/i,
    advice: 'Open a profile in Anki, or wait for it to finish starting, and try again.',
  },
  {
    kind: 'busy',
    text: /operation is active/i,
    advice:
      'Anki is syncing or importing, or is asking the user which collection to keep. Try again when it has finished.',
  },
  {
    kind: 'editorOpen',
    text: /close .*editor|open editor|unsaved content/i,
    advice: "Ask the user to close Anki's Browse, Add and Edit windows, then try again.",
  },
  {
    kind: 'onScreen',
    text: /active GUI card/i,
    advice: "The card is showing in Anki's own reviewer. Answer it there, or leave the reviewer.",
  },
  {
    kind: 'noSyncLogin',
    text: /auth not configured|email or password was incorrect/i,
    advice:
      'Nothing was synced. To sync, the user must press Sync in Anki and log in. Everything else works without it.',
  },
  {
    kind: 'oneWaySync',
    text: /^sync status \d+ not one of/i,
    reason: 'a one-way sync is needed, so nothing was synced',
    advice:
      "The user must press Sync in Anki and choose. Upload keeps this computer's collection and loses the changes made on other devices since the last sync. Download keeps the server's and loses the changes made here.",
  },
  {
    kind: 'syncOffline',
    text: /^a network error occurred/i,
    reason: 'it could not reach its sync server, so nothing was synced',
    advice: 'Check the connection. Changes stay on this computer until the next sync.',
  },
  {
    kind: 'halfCharacter',
    text: /surrogates not allowed/,
    advice: 'The text holds half of a character, such as an emoji that was cut in two. Remove it.',
  },
  { kind: 'notAtTop', text: /not at top of queue/i },
  { kind: 'notInReview', text: /review is not currently active/i },
  { kind: 'duplicate', text: /because it is a duplicate/i },
  { kind: 'emptyNote', text: /because it is empty/i, advice: 'The first field needs text.' },
  {
    kind: 'badCloze',
    text: /for unknown reason/i,
    advice:
      'A cloze note needs a gap such as {{c1::text}} in its cloze field, and no other field or note type may have one.',
  },
  { kind: 'cannotWrite', text: /^i\/o error$/i, advice: 'It could not write a file. The disk may be full.' },
  { kind: 'idTaken', text: /UNIQUE constraint failed|review ID already exists/i },
  { kind: 'protectedState', text: /for protected state/i },
  { kind: 'nothingToUndo', text: /^nothing to undo/i },
  {
    kind: 'badValue',
    text: /is not valid under any of the given schemas/,
    reason: 'one of the values is empty, or not of the form that it takes',
  },
  { kind: 'notFound', text: /was not found/i },
  {
    kind: 'noFile',
    text: /no such file|cannot find the (file|path)|os error [23]\b|winerror [23]\b|permission denied/i,
  },
  { kind: 'noDeckCounts', text: /deck counts unavailable/i },
  {
    kind: 'badSearch',
    text: /invalid search/i,
    advice: 'Mend the query. Put a term with spaces or symbols in double quotes.',
  },
] as const;

export type RefusalKind = (typeof KNOWN)[number]['kind'] | 'other';

/** The collection received an action and refused it. */
export class Refusal extends AnkimcpError {
  readonly kind: RefusalKind;

  constructor(
    readonly text: string,
    who = 'Anki',
  ) {
    const reason = withoutMarks(text)
      .replace(/<br>/g, ' ')
      .replace(/<\/?(b|i|code|p|div|a)\b[^>]*>/g, '')
      .replace(/[\s.]+$/, '');
    const known = KNOWN.find((entry) => entry.text.test(reason));
    const said = known && 'reason' in known ? known.reason : reason;
    super(`${who} refused: ${said}.${known && 'advice' in known ? ` ${known.advice}` : ''}`);
    this.kind = known?.kind ?? 'other';
  }
}

export function isRefusal(error: unknown, ...kinds: RefusalKind[]): error is Refusal {
  return error instanceof Refusal && (kinds.length === 0 || kinds.includes(error.kind));
}

/** For `.catch()`: turns one kind of refusal into a value, and lets every other failure through. */
export function onRefusal<T>(kind: RefusalKind, recover: () => T): (error: unknown) => T {
  return (error) => {
    if (isRefusal(error, kind)) return recover();
    throw error;
  };
}

const lookedAt = new WeakSet<Error>();

/**
 * The one way to go on after a lost reply. `look` gives what the write would have, if the collection shows
 * that it happened, and else undefined or false. Then the outcome stays unknown.
 */
export async function lookIfLost<T, Seen>(
  write: Promise<T>,
  look: () => Promise<Seen | undefined | false>,
): Promise<T | Seen> {
  try {
    return await write;
  } catch (error) {
    // Of several looks at one write, the innermost knows it best.
    if (!(error instanceof LostReplyError) || lookedAt.has(error)) throw error;
    lookedAt.add(error);
    const seen = await look().catch(() => undefined);
    if (seen === undefined || seen === false) throw error;
    return seen;
  }
}

/** What a read that follows a write finds, or undefined if only the read fails. `isMade` judges a lost reply. */
export async function writeAndRead<T>(
  write: Promise<unknown>,
  read: Promise<T>,
  isMade: (found: T) => boolean,
): Promise<T | undefined> {
  const after = read.catch(() => undefined);
  await lookIfLost(write, () => after.then((found) => found !== undefined && isMade(found)));
  return after;
}
