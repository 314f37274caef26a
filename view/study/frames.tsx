import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { isOwnMedia } from '../../src/content/own-media';
import type { Side } from '../../src/features/views/protocol';
import { type FromFrame, isScrollKey, type KeyPress, type MediaFile, type ToFrame } from '../card/messages';
import { type Send, sendFile, STILL_PAGE, unpacked, useFrame } from '../parts/card-frame';
import type { Controller } from './controller';
import { press, useShortcuts } from './keys';
import type { Turn } from './record';

/** The same document, under a policy that lets a card's own scripts run. */
const LIVE_PAGE = STILL_PAGE.replace(/script-src '[^']+'/, "script-src 'unsafe-inline'");
const NOT_OWN: MediaFile = { problem: 'A script asked for a file that is not on this card.' };

interface Props {
  view: Controller;
  turn: Turn;
}

/** The card, sanitised. Only the view's own script runs in there, so its keys count as the user's. */
export function CardFrame({ view, turn }: Props): VNode {
  const { side } = turn.answer ?? turn.question;
  const { frame, send } = useFrame(STILL_PAGE, titleOf(turn), (message, reply) => {
    if (message.type === 'need') return sendFile(message.name, reply);
    if (message.type === 'play') return view.playMarked(side, message.marker);
    if (message.type === 'typed') return (turn.typed = message.text);
    if (message.type === 'key') return onKey(view, message.press, reply);
  });
  useShortcuts((key, event) => onKey(view, key, send, event));
  useLayoutEffect(() => send({ type: 'show', side, mayFocus: document.hasFocus() }), [side]);
  return frame;
}

/** The card with its scripts running. They can say anything, so nothing they say rates or reaches the chat. */
export function LiveFrame({ view, turn, sources }: Props & { sources: string[] }): VNode {
  const sides = [turn.question.side, turn.answer?.side];
  const { frame, send } = useFrame(LIVE_PAGE, titleOf(turn), (message, reply) => {
    switch (message.type) {
      case 'need':
        if (isOwnMedia(message.name, sources.join(' '))) return sendFile(message.name, reply);
        return reply({ type: 'file', name: message.name, file: NOT_OWN });
      case 'play':
        return view.playMarked((turn.answer ?? turn.question).side, message.marker);
      case 'typed':
        return (turn.typed = String(message.text));
      case 'turn':
        return turn.answer ? undefined : view.showAnswer();
      case 'release':
        return document.hasFocus() && document.querySelector('main')?.focus({ preventScroll: true });
    }
  });

  useShortcuts((key, event) => {
    const { code, shiftKey, altKey, ctrlKey, metaKey } = event;
    send({ type: 'key', init: { key: event.key, code, shiftKey, altKey, ctrlKey, metaKey } });
    onKey(view, key, send, event);
  });
  const sent = useMemo(() => ({ count: 0 }), []);
  useLayoutEffect(() => {
    for (; sent.count < sources.length; sent.count++) {
      const side = { ...(sides[sent.count] as Side), html: sources[sent.count] ?? '' };
      send({ type: 'run', side, library: unpacked(JQUERY), seed: turn.question.id + turn.question.reps });
    }
  }, [sources.length]);
  return frame;
}

function titleOf({ answer }: Turn): string {
  return answer ? 'Answer' : 'Question';
}

function onKey(view: Controller, pressed: KeyPress, send: Send, event?: KeyboardEvent): void {
  const { key, control } = pressed;
  if (isScrollKey(key)) {
    // Or the chat would scroll too.
    event?.preventDefault();
    send({ type: 'scroll', key });
  } else if (key === 'h' && !control) {
    send({ type: 'hint' });
  } else {
    press(view, pressed);
  }
}
