// Runs in the server's headless browser, before a card's own scripts. src/browser/ drives it.
import { install } from '@sinonjs/fake-timers';
import jQuery from 'jquery';
import { type Capture, type Mishap, READER, type Reader } from '../../src/browser/protocol';
import { APPEARING_MS } from '../../src/content/css/look';
import { seedRandom } from '../card/chance';
import { installReviewer, runScripts, type ScriptRunner } from '../card/reviewer';
import { markupOf, surroundingsOf } from './markup';
import { findPictures } from './pictures';
import { treeOf } from './tree';

const MAX_ELEMENTS = 50_000;
const MAX_CHARACTERS = 20_000_000;
const FRAME_MS = 20;
const CLOCK_TICK_MS = 1100;
const CLOCK_TEXT = /^\D{0,30}\d[\d:.\s]*\D{0,12}$/;

// The page's time passes only when told to, so nothing is waited for and nothing runs between cards.
const clock = install({
  now: Date.now(),
  toFake: [
    'setTimeout',
    'clearTimeout',
    'setInterval',
    'clearInterval',
    'requestAnimationFrame',
    'cancelAnimationFrame',
    'Date',
  ],
});
const { stringify } = JSON;
let refusal: string | undefined;
let mishap: Mishap | undefined;

const runScript: ScriptRunner = (script, inPlaceOf) =>
  new Promise((resolve) => {
    script.addEventListener('load', () => resolve(true));
    script.addEventListener('error', () => resolve(false));
    inPlaceOf.replaceWith(script);
    const willLoad =
      script.src && script.isConnected && /^$|script|module/.test(script.type) && !script.noModule;
    if (!willLoad) resolve(true);
  });

const reader: Reader = {
  async show(html, classes, seed) {
    const stage = document.getElementById('qa') as HTMLElement;
    if (!document.getElementById('reviewer-style')) {
      document.head.append(
        Object.assign(document.createElement('style'), { id: 'reviewer-style', textContent: CARD_CSS }),
      );
      seedRandom(seed);
    }
    document.body.className = classes;
    stage.innerHTML = html;
    mishap = await runScripts(stage, runScript);
  },

  async advance(milliseconds) {
    for (let passed = 0; passed < milliseconds; passed += FRAME_MS) {
      refuseMisbehaviour();
      tick(FRAME_MS);
      await nextTask();
    }
    // Laying the page out starts the requests for what its styles name.
    document.body.getBoundingClientRect();
  },

  capture() {
    refuseMisbehaviour();
    finishAppearing();
    const { regions, standIns } = findPictures();
    const { tree, nodes } = treeOf(document.documentElement, standIns);
    const { html, remove } = markupOf();
    const surroundings = surroundingsOf();
    for (const element of tickingElements()) {
      nodes.get(element)?.children.splice(0);
      remove(element);
    }
    return stringify({ tree, regions, html: html(), surroundings, mishap } satisfies Capture);
  },
};

function refuseMisbehaviour(): void {
  if (document.getElementsByTagName('*').length > MAX_ELEMENTS)
    refusal ??= `it makes over ${MAX_ELEMENTS} elements`;
  if (document.body.textContent.length > MAX_CHARACTERS) refusal ??= 'it floods the page';
  // A string, which the server shows as it is.
  // eslint-disable-next-line @typescript-eslint/only-throw-error
  if (refusal) throw refusal;
}

function tick(milliseconds: number): void {
  try {
    clock.tick(milliseconds);
  } catch (error) {
    // As in any page, one timer's error stops nothing else.
    console.error(error);
  }
}

function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

function finishAppearing(): void {
  for (const animation of document.getAnimations()) {
    if (Number(animation.effect?.getComputedTiming().endTime) <= APPEARING_MS) animation.finish();
  }
}

/** Countdowns and clocks, known by a number that changes when a second passes. */
function tickingElements(): Element[] {
  const short = [...document.body.querySelectorAll('*')]
    .filter((element) => element.childElementCount === 0 && CLOCK_TEXT.test(element.textContent))
    .map((element) => ({ element, before: element.textContent }));
  if (short.length > 0) tick(CLOCK_TICK_MS);
  const wording = (text: string): string => text.replace(/\d+/g, '0');
  return short
    .filter(
      ({ element: { textContent: after }, before }) => after !== before && wording(after) === wording(before),
    )
    .map(({ element }) => element);
}

// A browser puts up with `setTimeout(work(), 0)`, which real templates have, and the fake clock does not.
const strictTimeout = window.setTimeout.bind(window);
Object.assign(window, {
  setTimeout: (work?: TimerHandler, ...rest: [number?]) => (work ? strictTimeout(work, ...rest) : 0),
});
installReviewer(() => undefined);
jQuery.fx.off = true;
Object.assign(window, { $: jQuery, jQuery });
for (const dialog of ['alert', 'confirm', 'prompt']) {
  Object.assign(window, {
    [dialog]() {
      refusal ??= 'it opens a dialog';
      throw new Error(refusal);
    },
  });
}
Object.defineProperty(window, READER, { value: Object.freeze(reader) });
