// Runs in a sandboxed frame, and is the only script that the frame's policy lets run.
// A card's own scripts must not: no policy keeps a script from opening a connection, by WebRTC for one.
import type { Side } from '../../src/features/views/protocol';
import { revealHint, wireControls } from './controls';
import { renderMath } from './math';
import { embedInCss, embedMedia, type FileLoader } from './media';
import { type FromFrame, type MediaFile, shortcutOf, type ToFrame } from './messages';
import { drawOcclusion } from './occlusion';
import { sanitize } from './sanitize';

const SLOW_MS = 250;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

const cardStyle = document.head.appendChild(document.createElement('style'));
const stage = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'qa' }));
const narrow = matchMedia('(max-width: 480px)');
const awaitedFiles = new Map<string, ((file: MediaFile) => void)[]>();

let port: MessagePort | undefined;
let latest: Side | undefined;
let classes = 'card';
let dark = false;

function send(message: FromFrame): void {
  port?.postMessage(message);
}

const loadFile: FileLoader = (name) =>
  new Promise((resolve) => {
    if (!awaitedFiles.has(name)) send({ type: 'need', name });
    awaitedFiles.set(name, [...(awaitedFiles.get(name) ?? []), resolve]);
  });

function receive(message: ToFrame): void {
  switch (message.type) {
    case 'show':
      return void show(message.side, message.mayFocus);
    case 'hint':
      return revealHint(stage.querySelector('a.hint:not([hidden])'));
    case 'theme':
      dark = message.dark;
      return applyClasses();
    case 'file':
      awaitedFiles.get(message.name)?.forEach((resolve) => resolve(message.file));
      awaitedFiles.delete(message.name);
  }
}

/** The side appears all at once, so that a picture is never seen before its masks. */
async function show(side: Side, mayFocus: boolean): Promise<void> {
  latest = side;
  const slow = setTimeout(() => side === latest && stage.replaceChildren('Loading…'), SLOW_MS);
  const { content, css } = await prepare(side).catch(() => ({ content: side.text, css: '' }));
  clearTimeout(slow);
  if (side !== latest) return;

  cardStyle.textContent = css;
  stage.replaceChildren(content);
  classes = side.classes;
  applyClasses();
  followTextDirection();
  scrollToAnswer();
  if (mayFocus) stage.querySelector<HTMLElement>('input#typeans')?.focus();
}

async function prepare(side: Side): Promise<{ content: DocumentFragment; css: string }> {
  const { content, css } = sanitize(side.html);
  const [embedded] = await Promise.all([
    embedInCss(css, loadFile),
    embedMedia(content, loadFile),
    renderMath(content),
  ]);
  if (side.occlusion) drawOcclusion(content, side.occlusion);
  return { content, css: embedded };
}

/** The names that note types' style sheets expect from Anki's own apps. */
function applyClasses(): void {
  document.documentElement.classList.toggle('night-mode', dark);
  document.documentElement.classList.toggle('mobile', narrow.matches);
  document.body.className = dark ? `${classes} nightMode night_mode` : classes;
}

/** Where the card sets no direction, each paragraph takes that of its own first letter. */
function followTextDirection(): void {
  const blocks = stage.querySelectorAll<HTMLElement>('div, p, li, td, th, h1, h2, h3, h4');
  for (const block of [stage, ...blocks]) {
    const isUnset = !block.closest('[dir]') && getComputedStyle(block).direction === 'ltr';
    block.classList.toggle('own-direction', isUnset && RIGHT_TO_LEFT.test(block.textContent));
  }
}

function scrollToAnswer(): void {
  scrollTo(0, 0);
  const top = stage.querySelector('#answer')?.getBoundingClientRect().top ?? 0;
  // Not scrollIntoView, which would move the chat as well.
  if (top > innerHeight / 2) scrollTo(0, top - innerHeight / 3);
}

addEventListener('message', (event) => {
  if (event.source !== parent || port) return;
  port = event.ports[0];
  if (port) port.onmessage = ({ data }: MessageEvent<ToFrame>) => receive(data);
});
addEventListener('keydown', (event) => {
  const press = shortcutOf(event);
  if (press) send({ type: 'key', press });
});
narrow.addEventListener('change', applyClasses);
wireControls(stage, send);
