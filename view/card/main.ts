// Runs in a sandboxed frame. Unless the user turned a note type's scripts on, it is the only script that the
// frame's policy lets run: no policy keeps a script from opening a connection, by WebRTC for one.
import type { Side } from '../../src/features/views/protocol';
import { onFiles } from './brought-files';
import { revealHint, wireControls } from './controls';
import { LiveCard } from './live';
import { renderMath } from './math';
import { embedInCss, embedMedia, type FileLoader } from './media';
import { type FromFrame, isScrollKey, type MediaFile, shortcutOf, type ToFrame } from './messages';
import { drawOcclusion } from './occlusion';
import { sanitize } from './sanitize';
import { applyTheme, scrollByKey, settle, stage, surround } from './stage';
import { typeIn, typeInBox } from './type-in';

const SLOW_MS = 250;

const cardStyle = document.head.appendChild(document.createElement('style'));
const awaitedFiles = new Map<string, ((file: MediaFile) => void)[]>();

let port: MessagePort | undefined;
let latest: Side | undefined;
let live: LiveCard | undefined;
/** Text that is typed early waits for this. */
let shown: Promise<unknown> = Promise.resolve();

function send(message: FromFrame): void {
  port?.postMessage(message);
}

const loadFile: FileLoader = (address) =>
  new Promise((resolve) => {
    // Anki serves the media folder at the root of its page.
    const name = address.replace(/^\.?\//, '');
    if (!awaitedFiles.has(name)) send({ type: 'need', name });
    awaitedFiles.set(name, [...(awaitedFiles.get(name) ?? []), resolve]);
  });

function receive(message: ToFrame): void {
  switch (message.type) {
    case 'show':
      return whenShown(show(message.side), message);
    case 'run':
      return whenShown((live ??= new LiveCard(message, loadFile, send)).show(message), message);
    case 'type':
      return void shown.then(() => typeIn(message.text));
    case 'scroll':
      return scrollByKey(message.key);
    case 'key':
      return live?.keys.pass(message.event);
    case 'hint':
      return revealHint(stage.querySelector('a.hint:not([hidden]):has(+ .hint)'));
    case 'theme':
      return applyTheme(message.dark);
    case 'file':
      awaitedFiles.get(message.name)?.forEach((resolve) => resolve(message.file));
      awaitedFiles.delete(message.name);
  }
}

function whenShown(showing: Promise<unknown>, { side, mayFocus }: { side: Side; mayFocus: boolean }): void {
  latest = side;
  shown = showing.then(() => {
    if (side !== latest) return;
    send({ type: 'shown', hasTypeIn: typeInBox() !== undefined });
    if (mayFocus) typeIn('');
  });
}

/** The side appears all at once, so that a picture is never seen before its masks. */
async function show(side: Side): Promise<void> {
  const slow = setTimeout(() => side === latest && stage.replaceChildren('Loading…'), SLOW_MS);
  const { content, css } = await prepare(side).catch(() => ({ content: side.text, css: '' }));
  clearTimeout(slow);
  if (side !== latest) return;

  cardStyle.textContent = css;
  stage.replaceChildren(content);
  surround(side.surroundings);
  settle();
}

async function prepare(side: Side): Promise<{ content: DocumentFragment; css: string }> {
  const { content, css } = sanitize(side.html);
  const [embedded] = await Promise.all([embedInCss(css, loadFile), embedMedia(content, loadFile)]);
  await renderMath(content);
  if (side.occlusion) drawOcclusion(content, side.occlusion);
  return { content, css: embedded };
}

addEventListener('message', (event) => {
  if (event.source !== parent || port) return;
  port = event.ports[0];
  if (port) port.onmessage = ({ data }: MessageEvent<ToFrame>) => receive(data);
});
addEventListener('keydown', (event) => {
  const press = live ? undefined : shortcutOf(event);
  // The browser scrolls a frame that has the keyboard.
  if (press && !isScrollKey(press.key)) send({ type: 'key', press });
});
wireControls(stage, send);
onFiles((file) => send({ type: 'brought', file }));
