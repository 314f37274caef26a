import type { Surroundings } from '../../src/browser/protocol';
import type { ScrollKey } from './messages';

const LINE_PIXELS = 48;
/** Of those that scripts set around a card, the ones that can only change how it looks. */
const HARMLESS_ATTRIBUTE = /^(class|style|dir|lang|data-[\w-]+)$/;

export const stage = document.body.appendChild(
  Object.assign(document.createElement('div'), { id: 'qa', dir: 'auto' }),
);

const narrow = matchMedia('(max-width: 480px)');
let dark = false;

export function surround({ html, body, qa }: Surroundings): void {
  const wanted = [
    [document.documentElement, html],
    [document.body, body],
    // As in Anki, the card's first letter gives the direction of all of it.
    [stage, { dir: 'auto', ...qa }],
  ] as const;
  for (const [element, attributes] of wanted) {
    for (const name of element.getAttributeNames()) if (name !== 'id') element.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) {
      if (HARMLESS_ATTRIBUTE.test(name)) element.setAttribute(name, value);
    }
  }
  applyTheme();
}

/** The names that note types' style sheets expect from Anki's own apps. */
export function applyTheme(isDark = dark): void {
  dark = isDark;
  document.documentElement.classList.toggle('night-mode', dark);
  document.documentElement.classList.toggle('mobile', narrow.matches);
  for (const name of ['nightMode', 'night_mode']) document.body.classList.toggle(name, dark);
}

/** What is left to do once a side is on the stage. */
export function settle(): void {
  for (const formula of stage.querySelectorAll(':not(.katex-display) > .katex')) {
    formula.classList.toggle('wide', formula.getBoundingClientRect().width > stage.clientWidth);
  }
  scrollTo(0, 0);
  const top = stage.querySelector('#answer')?.getBoundingClientRect().top ?? 0;
  // Not scrollIntoView, which would move the chat as well.
  if (top > innerHeight / 2) scrollTo(0, top - innerHeight / 3);
}

export function scrollByKey(key: ScrollKey): void {
  const scrolls = (element: Element): boolean =>
    element.scrollHeight > element.clientHeight &&
    (element === document.documentElement || /auto|scroll/.test(getComputedStyle(element).overflowY));
  const scroller = [document.documentElement, ...document.querySelectorAll('body, body *')].find(scrolls);
  if (!scroller) return;
  const page = scroller.clientHeight - LINE_PIXELS;
  const all = scroller.scrollHeight;
  const distances = {
    arrowdown: LINE_PIXELS,
    arrowup: -LINE_PIXELS,
    pagedown: page,
    pageup: -page,
    end: all,
    home: -all,
  };
  scroller.scrollBy(0, distances[key]);
}

narrow.addEventListener('change', () => applyTheme());
