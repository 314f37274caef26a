import type { Side } from '../../src/features/views/protocol';

// All that passes between the view and the frame that shows a card.

export interface KeyPress {
  key: string;
  /** Ctrl, or Command on a Mac. */
  control: boolean;
}

/** `problem` is a sentence to show in the file's place. */
export type MediaFile = { mimeType: string; data: string } | { problem: string };

export type ToFrame =
  | { type: 'show'; side: Side; mayFocus: boolean }
  /** Only to a frame whose policy lets a card's scripts run. */
  | { type: 'run'; side: Side; library: string; seed: number }
  | { type: 'scroll'; key: ScrollKey }
  | { type: 'key'; init: KeyboardEventInit }
  | { type: 'theme'; dark: boolean }
  | { type: 'hint' }
  | { type: 'file'; name: string; file: MediaFile };

export type FromFrame =
  | { type: 'need'; name: string }
  | { type: 'play'; marker: string }
  | { type: 'typed'; text: string }
  | { type: 'key'; press: KeyPress }
  /** Dropped or pasted on the card. */
  | { type: 'brought'; file: File }
  /** From a frame that runs scripts, whose keys do not count: show the answer, or take the keyboard back. */
  | { type: 'turn' }
  | { type: 'release' };

export const SCROLL_KEYS = ['arrowdown', 'arrowup', 'pagedown', 'pageup', 'home', 'end'] as const;
export type ScrollKey = (typeof SCROLL_KEYS)[number];

export function isScrollKey(key: string): key is ScrollKey {
  return (SCROLL_KEYS as readonly string[]).includes(key);
}

/** The key as a shortcut, unless it belongs to the control that has the focus. */
export function shortcutOf(event: KeyboardEvent): KeyPress | undefined {
  const target = event.target as Element;
  if (event.isComposing || (event.repeat && !isScrollKey(event.key.toLowerCase()))) return undefined;
  if (target.matches('input, textarea, select')) {
    if (target.id !== 'typeans' || event.key !== 'Enter') return undefined;
  } else if ([' ', 'Enter'].includes(event.key)) {
    if (target.matches('button, summary, audio, video, [role=button]')) return undefined;
    // Space would also scroll.
    event.preventDefault();
  }
  // Many keyboards type @ with AltGr or Option, so there the modifiers mean nothing.
  if (event.key === '@') return { key: '@', control: false };
  return event.altKey ? undefined : { key: event.key.toLowerCase(), control: event.ctrlKey || event.metaKey };
}
