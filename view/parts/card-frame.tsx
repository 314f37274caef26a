import { inflateSync, strFromU8, strToU8 } from 'fflate';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Side } from '../../src/features/views/protocol';
import { appearance } from '../app/appearance';
import { media } from '../app/media';
import type { FromFrame, ToFrame } from '../card/messages';

export const unpacked = (packed: string): string => strFromU8(inflateSync(strToU8(atob(packed), true)));

// The build puts the whole document wherever its name stands, so it stands only here.
export const STILL_PAGE = unpacked(CARD_PAGE);

export type Send = (message: ToFrame) => void;

interface MarkupProps {
  side: Side;
  title: string;
  onMessage?: (message: FromFrame) => void;
}

/** A frame of no origin, which knows the view only by one message port. */
export function useFrame(
  page: string,
  title: string,
  receive: (message: FromFrame, send: Send) => unknown,
): { frame: VNode; send: Send } {
  const { port1: ours, port2: theirs } = useMemo(() => new MessageChannel(), []);
  const { dark } = appearance.value;
  const send: Send = (message) => ours.postMessage(message);
  ours.onmessage = ({ data }: MessageEvent<FromFrame>) => receive(data, send);
  useLayoutEffect(() => send({ type: 'theme', dark }), [dark]);
  useLayoutEffect(() => () => ours.close(), []);

  const frame = (
    <iframe
      class="panel"
      title={title}
      sandbox="allow-scripts"
      srcdoc={page}
      onLoad={({ currentTarget }) => currentTarget.contentWindow?.postMessage(null, '*', [theirs])}
    />
  );
  return { frame, send };
}

/** Sanitised markup that is not being studied, such as a list of fronts or a draft. */
export function MarkupFrame({ side, title, onMessage }: MarkupProps): VNode {
  const { frame, send } = useFrame(STILL_PAGE, title, (message, reply) => {
    if (message.type === 'need') void sendFile(message.name, reply);
    else onMessage?.(message);
  });
  useLayoutEffect(() => send({ type: 'show', side, mayFocus: false }), [side.html]);
  return frame;
}

export async function sendFile(name: string, send: Send): Promise<void> {
  send({ type: 'file', name, file: await media.load(name) });
}
