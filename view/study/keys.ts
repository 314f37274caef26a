import { useLayoutEffect } from 'preact/hooks';
import type { Grade } from '../../src/features/views/protocol';
import type { KeyPress } from '../card/messages';
import { editShownCard } from '../editor/edit-tool';
import type { Controller } from './controller';
import { replay } from './sounds';

export function useWindowEvent<T extends keyof WindowEventMap>(
  type: T,
  listener: (event: WindowEventMap[T]) => unknown,
): void {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

/** The chat's own focus is left alone. */
export function takeKeyboard(): void {
  if (document.hasFocus()) document.querySelector('main')?.focus({ preventScroll: true });
}

/** The character that a key types, if any. Windows reports AltGr as Ctrl with Alt. */
export function textOf({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): string | undefined {
  return /^.$/u.test(key) && !metaKey && ctrlKey === altKey ? key : undefined;
}

export function press(view: Controller, { key, control }: KeyPress): void {
  if (control ? key === 'z' : key === 'u') return view.undo();
  if (control || view.screen.name !== 'card') return;
  const { turn } = view.screen;

  if (view.menu === 'flags' && /^[0-7]$/.test(key)) return view.flag(Number(key));
  if (view.menu && key === 'escape') return view.toggleMenu(view.menu);
  if (/^[1-4]$/.test(key)) return view.rate(Number(key) as Grade);
  switch (key) {
    case ' ':
    case 'enter':
      return turn.answer ? view.rate(3) : view.showAnswer();
    case 'r':
      return replay(turn);
    case 's':
      return view.skip();
    case '@':
      return view.suspend();
    case 'f':
      return view.toggleMenu('flags');
    case 'e':
      return editShownCard();
    case 'x':
      return view.explain();
  }
}
