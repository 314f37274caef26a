import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { isOwnMedia } from '../../src/content/own-media';
import type { Side } from '../../src/features/views/protocol';
import { isScrollKey, isTyping, type KeyPress, type MediaFile, shortcutOf } from '../card/messages';
import { type Send, sendFile, STILL_PAGE, unpacked, useFrame } from '../parts/card-frame';
import type { Controller } from './controller';
import { press, takeKeyboard, textOf, useWindowEvent } from './keys';
import type { CardScreen, Turn } from './record';
import { playMarked } from './sounds';

/** The same document, under a policy that lets a card's own scripts run. */
const LIVE_PAGE = STILL_PAGE.replace(/script-src '[^']+'/, "script-src 'unsafe-inline'");
const NOT_OWN: MediaFile = { problem: 'A script asked for a file that is not on this card.' };

interface Props {
  view: Controller;
  screen: CardScreen;
}

/** The card, sanitised. Only the view's own script runs in there, so its keys count as the user's. */
export function CardFrame(props: Props): VNode {
  const { view } = props;
  const { turn } = props.screen;
  const { side } = turn.answer ?? turn.question;
  const { frame, send } = useFrame(STILL_PAGE, titleOf(turn), (message, reply) => {
    if (message.type === 'need') return sendFile(message.name, reply);
    if (message.type === 'play') return playMarked(side, message.marker);
    if (message.type === 'typed') return (turn.typed = message.text);
    if (message.type === 'shown') return turn.answer ?? (turn.hasTypeIn &&= message.hasTypeIn);
    if (message.type === 'key') return onKey(view, message.press, reply);
  });
  useKeyboard(props, send);
  useLayoutEffect(() => send({ type: 'show', side, mayFocus: document.hasFocus() }), [side]);
  return frame;
}

/** The card with its scripts running. They can say anything, so nothing they say rates or reaches the chat. */
export function LiveFrame(props: Props & { sources: string[] }): VNode {
  const { view, sources } = props;
  const { turn } = props.screen;
  const sides = [turn.question.side, turn.answer?.side];
  const { frame, send } = useFrame(LIVE_PAGE, titleOf(turn), (message, reply) => {
    switch (message.type) {
      case 'need':
        if (isOwnMedia(message.name, sources.join(' '))) return sendFile(message.name, reply);
        return reply({ type: 'file', name: message.name, file: NOT_OWN });
      case 'play':
        return playMarked((turn.answer ?? turn.question).side, message.marker);
      case 'typed':
        return (turn.typed = String(message.text));
      case 'shown':
        return (turn.hasTypeIn = Boolean(message.hasTypeIn));
      case 'turn':
        return turn.answer ? undefined : view.showAnswer();
      case 'release':
        return takeKeyboard();
    }
  });

  const pass = (event: KeyboardEvent): void => {
    if (!isForCard(event)) return;
    const { type, key, code, keyCode, repeat, shiftKey, altKey, ctrlKey, metaKey } = event;
    send({ type: 'key', event: { type, key, code, keyCode, repeat, shiftKey, altKey, ctrlKey, metaKey } });
    // Or the browser would go to its tab of that number.
    if (altKey && !ctrlKey && code.startsWith('Digit')) event.preventDefault();
  };
  useKeyboard(props, send, pass);
  useWindowEvent('keyup', (event) => {
    pass(event);
    // The box gave up the keyboard while this key was down.
    if (['Control', 'Meta'].includes(event.key) && isForCard(event) && wantsText(props))
      send({ type: 'type', text: '' });
  });

  const sent = useMemo(() => ({ count: 0 }), []);
  useLayoutEffect(() => {
    const seed = turn.question.id + turn.question.reps;
    for (; sent.count < sources.length; sent.count++) {
      const side = { ...(sides[sent.count] as Side), html: sources[sent.count] ?? '' };
      send({ type: 'run', side, library: unpacked(JQUERY), seed, mayFocus: document.hasFocus() });
    }
  }, [sources.length]);
  return frame;
}

/** While a type-in box waits, letters go into it wherever the focus is: "un" must not undo a review. */
function useKeyboard(props: Props, send: Send, pass?: (event: KeyboardEvent) => void): void {
  const type = (event: Event, text: string | undefined): boolean => {
    if (!text || !isForCard(event) || !wantsText(props)) return false;
    event.preventDefault();
    props.screen.turn.typed += text;
    send({ type: 'type', text });
    return true;
  };
  useWindowEvent('paste', (event) => type(event, event.clipboardData?.getData('text/plain')));
  useWindowEvent('keydown', (event) => {
    const isSpaceAsKey =
      event.key === ' ' && (!props.screen.turn.typed || event.target instanceof HTMLButtonElement);
    if (!isSpaceAsKey && type(event, textOf(event))) return;
    pass?.(event);
    const key = shortcutOf(event);
    // Or the chat would scroll too, and an E would be typed into the editor that it opens.
    if (key && (isScrollKey(key.key) || (key.key === 'e' && !key.control))) event.preventDefault();
    // A frame with scripts has been passed its H.
    if (key && !(pass && key.key === 'h')) onKey(props.view, key, send);
  });
}

function wantsText({ view, screen: { turn } }: Props): boolean {
  return turn.hasTypeIn && !turn.answer && !view.menu;
}

/** What is typed in the editor is none of the card's business. */
function isForCard({ target }: Event): boolean {
  return !isTyping(target as Element) && !(target as Element).closest('dialog');
}

function titleOf({ answer }: Turn): string {
  return answer ? 'Answer' : 'Question';
}

function onKey(view: Controller, pressed: KeyPress, send: Send): void {
  const { key, control } = pressed;
  if (isScrollKey(key)) send({ type: 'scroll', key });
  else if (key === 'h' && !control) send({ type: 'hint' });
  else press(view, pressed);
}
