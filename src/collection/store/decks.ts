import type { OwnSettings, Preset } from '../actions/deck-settings';
import { DEFAULT_DECK_ID, DEFAULT_PRESET_ID } from '../decks';
import { asStored, folded, sameName } from '../names';
import { USUAL_STEPS } from './schedule';
import type { Session, StoredDeck } from './session';

/** Anki's highest limit. In the store it stands for none. */
export const NO_LIMIT = 9999;

const NO_SETTINGS: OwnSettings = {
  ...{ md: false, desc: '', desiredRetention: null },
  ...{ newLimit: null, reviewLimit: null, newLimitToday: null, reviewLimitToday: null },
};

/** Cards that are added one by one go here, and are all offered at once. */
export const DEFAULT_DECK = 'Default';

/** srs-mcp spells the default deck in lower case. */
export const plainDeckName = (name: string): string => (name === DEFAULT_DECK ? 'default' : name);

export function newDeck(id: number, name: string): StoredDeck {
  const newLimit = sameName(name, DEFAULT_DECK) ? NO_LIMIT : null;
  return { id, name, preset: DEFAULT_PRESET_ID, own: { ...NO_SETTINGS, newLimit } };
}

const keys = new WeakMap<StoredDeck, string>();

/** Sorts a deck before its subdecks, and those before its next sibling. */
function keyOf(deck: StoredDeck): string {
  if (!keys.has(deck)) keys.set(deck, keyOfName(deck.name));
  return keys.get(deck) as string;
}

const keyOfName = (name: string): string => folded(name).toLowerCase().replaceAll('::', '\x1f');

/** In the order of Anki's deck list. */
export function sortedDecks({ catalogue }: Session): StoredDeck[] {
  return [...catalogue.decks.values()].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

export function deckNamed({ catalogue }: Session, name: string): StoredDeck | undefined {
  const key = keyOfName(levelsOf(name).join('::'));
  for (const deck of catalogue.decks.values()) if (keyOf(deck) === key) return deck;
}

export function deckOf({ catalogue: { decks } }: Session, id: number): StoredDeck {
  return (decks.get(id) ?? decks.get(DEFAULT_DECK_ID)) as StoredDeck;
}

/** Makes it and its parents where they are missing. */
export async function ensureDeck(session: Session, name: string): Promise<StoredDeck> {
  const existing = deckNamed(session, name);
  if (existing) return existing;
  const deck = newDeck(session.newId(), await withParents(session, name));
  await session.list('decks', deck);
  return deck;
}

/** The name under parents that exist, and in their spelling. */
export async function withParents(session: Session, name: string): Promise<string> {
  const levels = levelsOf(name);
  const last = levels.pop() ?? '';
  return levels.length > 0 ? `${(await ensureDeck(session, levels.join('::'))).name}::${last}` : last;
}

/** `ensureDeck` for many cards with few names among them. */
export async function ensureDecks(session: Session, names: string[]): Promise<(name: string) => number> {
  const ids = new Map<string, number>();
  for (const name of new Set(names)) ids.set(name, (await ensureDeck(session, name)).id);
  return (name) => ids.get(name) ?? DEFAULT_DECK_ID;
}

const levelsOf = (name: string): string[] =>
  name.split('::').map(
    (level) =>
      asStored(level)
        .replace(/[\n\t]/g, '')
        .trim() || 'blank',
  );

/** All presets share one set of parameters, and follow SRS_RETENTION until they are given a retention. */
export function presetOf(session: Session, id: number): Preset {
  const { presets } = session.catalogue;
  return {
    name: 'Default',
    new: { perDay: 20, delays: USUAL_STEPS.learning, bury: false },
    rev: { perDay: NO_LIMIT, maxIvl: 36_500, bury: false },
    lapse: { delays: USUAL_STEPS.relearning },
    buryInterdayLearning: false,
    desiredRetention: session.options.storeRetention,
    id: DEFAULT_PRESET_ID,
    ...(presets.get(id) ?? presets.get(DEFAULT_PRESET_ID)),
    fsrsParams6: session.weights,
  };
}
