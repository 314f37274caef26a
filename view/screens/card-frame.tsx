import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { FromFrame, KeyPress, ToFrame } from '../card/messages';
import type { Controller } from '../controller';
import { press, useShortcuts } from '../keys';
import type { Turn } from '../record';

/** The card, in a frame of no origin that knows the view only by one message port. */
export function CardFrame({ view, turn }: { view: Controller; turn: Turn }): VNode {
  const { port1: ours, port2: theirs } = useMemo(() => new MessageChannel(), []);
  const { side } = turn.answer ?? turn.question;
  const { dark } = view.appearance;
  const send = (message: ToFrame): void => ours.postMessage(message);

  ours.onmessage = ({ data: message }: MessageEvent<FromFrame>) => {
    switch (message.type) {
      case 'need':
        return view.media.load(message.name).then((file) => send({ type: 'file', name: message.name, file }));
      case 'play':
        return view.play(side.sounds.slice(message.sound, message.sound + 1));
      case 'typed':
        return (turn.typed = message.text);
      case 'key':
        return onKey(message.press);
    }
  };

  function onKey(key: KeyPress): void {
    if (key.key === 'h' && !key.control) send({ type: 'hint' });
    else press(view, key);
  }

  useShortcuts(onKey);
  useLayoutEffect(() => send({ type: 'theme', dark }), [dark]);
  useLayoutEffect(() => send({ type: 'show', side, mayFocus: document.hasFocus() }), [side]);
  useLayoutEffect(() => () => ours.close(), []);

  return (
    <iframe
      class="panel"
      title={turn.answer ? 'Answer' : 'Question'}
      sandbox="allow-scripts"
      srcdoc={CARD_PAGE}
      onLoad={({ currentTarget }) => currentTarget.contentWindow?.postMessage(null, '*', [theirs])}
    />
  );
}
