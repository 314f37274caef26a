import type { Surroundings } from '../../src/browser/protocol';
import { attributesOf } from './tree';

/** A copy of the card as it stands, for the study view. `remove` empties the copy of one of the page's elements. */
export function markupOf(): { html: () => string; remove: (element: Element) => void } {
  // A document with no window loads and runs nothing.
  const inert = document.implementation.createHTMLDocument();
  const root = inert.importNode(document.documentElement, true);
  const copies = root.querySelectorAll('*');
  const copyOf = new Map(
    [...document.documentElement.querySelectorAll('*')].map((each, at) => [each, copies[at]]),
  );
  for (const [element, copy] of copyOf) if (copy) freeze(element, copy);
  for (const unwanted of root.querySelectorAll('script, #reviewer-style')) unwanted.remove();

  const html = (): string => {
    const sheets = [...root.querySelectorAll('head style, head link')].map((sheet) => sheet.outerHTML);
    const beside = [...root.querySelectorAll('body > :not(#qa)')].map((element) => element.outerHTML);
    return [...sheets, root.querySelector('#qa')?.innerHTML, ...beside].join('');
  };
  return { html, remove: (element) => copyOf.get(element)?.replaceChildren() };
}

export function surroundingsOf(): Surroundings {
  const stage = document.getElementById('qa');
  return {
    html: attributesOf(document.documentElement),
    body: attributesOf(document.body),
    qa: stage ? attributesOf(stage) : {},
  };
}

/** Writes into the copy what the element holds outside its markup. */
function freeze(element: Element, copy: Element): void {
  if (element instanceof HTMLInputElement) {
    copy.toggleAttribute('checked', element.checked);
    copy.setAttribute('value', element.value);
  } else if (element instanceof HTMLImageElement && element.hasAttribute('src')) {
    copy.setAttribute('src', attributesOf(element).src ?? '');
  } else if (element instanceof HTMLCanvasElement) {
    // It stays a canvas, so that the card's styles still place it.
    const background = `;background: url("${element.toDataURL()}") 0 0 / 100% 100%`;
    copy.setAttribute('style', (copy.getAttribute('style') ?? '') + background);
  } else if (element instanceof HTMLStyleElement && !element.textContent) {
    copy.textContent = [...(element.sheet?.cssRules ?? [])].map(({ cssText }) => cssText).join('\n');
  } else if (element.shadowRoot) {
    copy.insertAdjacentHTML('afterbegin', element.shadowRoot.innerHTML);
  }
}
