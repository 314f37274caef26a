import type { Side } from '../../src/features/views/protocol';

// All that passes between the view and the frame that shows a card.

export interface KeyPress {
  key: string;
  /** Ctrl, or Command on a Mac. */
  control: boolean;
}

/** A key of the view's own, for a card's scripts. Older ones go by `keyCode`. */
export type PassedKey = KeyboardEventInit & { type: string };

/** `problem` is a sentence to show in the file's place. */
export type MediaFile = { mimeType: string; data: string } | { problem: string };

export type ToFrame =
  | { type: 'show'; side: Side; mayFocus: boolean }
  /** Only to a frame whose policy lets a card's scripts run. */
  | { type: 'run'; side: Side; library: string; seed: number; mayFocus: boolean }
  | { type: 'scroll'; key: ScrollKey }
  | { type: 'key'; event: PassedKey }
  /** For the type-in box, which then takes the keyboard. */
  | { type: 'type'; text: string }
  | { type: 'theme'; dark: boolean }
  | { type: 'hint' }
  | { type: 'file'; name: string; file: MediaFile };

export type FromFrame =
  | { type: 'need'; name: string }
  | { type: 'play'; marker: string }
  | { type: 'typed'; text: string }
  | { type: 'shown'; hasTypeIn: boolean }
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

const TYPING =
  'textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=button], [type=submit])';

export const isTyping = (element: Element | null): boolean => element?.matches(TYPING) ?? false;

export const isEmptyTypeIn = (element: Element): boolean =>
  element.matches('input#typeans') && !(element as HTMLInputElement).value;

/** The key as a shortcut, unless it belongs to the control that has the focus. */
export function shortcutOf(event: KeyboardEvent): KeyPress | undefined {
  const target = event.target as Element;
  const press = { key: keyOf(event), control: event.ctrlKey || event.metaKey };
  if (event.isComposing || (event.repeat && !isScrollKey(press.key))) return undefined;
  if (isTyping(target)) {
    // While the box has text, Ctrl+Z is for that.
    const isUndo = press.control && press.key === 'z' && isEmptyTypeIn(target);
    if (!isUndo && (target.id !== 'typeans' || event.key !== 'Enter')) return undefined;
    event.preventDefault();
  } else if ([' ', 'Enter'].includes(event.key)) {
    if (target.matches('button, input, summary, audio, video, [role=button]')) return undefined;
    // Space would also scroll.
    event.preventDefault();
  }
  // Many keyboards type @ with AltGr or Option, so there the modifiers mean nothing.
  if (event.key === '@') return { key: '@', control: false };
  return event.altKey ? undefined : press;
}

/** On a keyboard with another alphabet, a letter goes by its place. */
function keyOf({ key, code }: KeyboardEvent): string {
  const isForeign = /^(?!\p{sc=Latin})\p{L}$/u.test(key) && code.startsWith('Key');
  return (isForeign ? code.slice('Key'.length) : key).toLowerCase();
}
