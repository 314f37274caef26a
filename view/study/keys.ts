import { useLayoutEffect } from 'preact/hooks';
import type { Grade } from '../../src/features/views/protocol';
import { type KeyPress, shortcutOf } from '../card/messages';
import type { Controller } from './controller';

export function useShortcuts(onKey: (key: KeyPress, event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const key = shortcutOf(event);
      if (key) onKey(key, event);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}

export function press(view: Controller, { key, control }: KeyPress): void {
  if (control ? key === 'z' : key === 'u') return view.undo();
  if (control || view.screen.name !== 'card') return;
  const { question, answer } = view.screen.turn;

  if (view.menu === 'flags' && /^[0-7]$/.test(key)) return view.flag(Number(key));
  if (view.menu && key === 'escape') return view.toggleMenu(view.menu);
  if (/^[1-4]$/.test(key)) return view.rate(Number(key) as Grade);
  switch (key) {
    case ' ':
    case 'enter':
      return answer ? view.rate(3) : view.showAnswer();
    case 'r':
      return view.play((answer ?? question).side.sounds);
    case 's':
      return view.skip();
    case '@':
      return view.suspend();
    case 'f':
      return view.toggleMenu('flags');
    case 'e':
      return view.explain();
  }
}
