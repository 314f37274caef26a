import DOMPurify, { type Config } from 'dompurify';

const MADE_UP_NAME = /^(?!on)[a-z]+(-[a-z\d]+)+$/;

// The frame's policy stops every load. These go too, because a browser may connect ahead for them.
const RULES: Config = {
  FORBID_TAGS: ['form', 'area', 'style', 'dialog'],
  FORBID_ATTR: ['srcset', 'poster', 'background', 'action', 'autofocus'],
  // Templates use ids such as "title". Only a picture's name could hide a property of the document.
  SANITIZE_DOM: false,
  // Style sheets select by the names that scripts make up, which have a hyphen and mean nothing to a browser.
  ADD_ATTR: (name) => MADE_UP_NAME.test(name),
  CUSTOM_ELEMENT_HANDLING: { tagNameCheck: MADE_UP_NAME },
  // A file name may have a colon in it. Every `src` is replaced or removed before the card is shown.
  ADD_URI_SAFE_ATTR: ['src'],
};

DOMPurify.addHook('afterSanitizeAttributes', (element) => {
  if (element.localName === 'img') element.removeAttribute('name');
  if (element.localName !== 'image') {
    element.removeAttribute('href');
    element.removeAttribute('xlink:href');
  }
  if (element.matches('a.hint')) {
    element.setAttribute('role', 'button');
    element.setAttribute('tabindex', '0');
  }
});

/** A side's markup without scripts, frames, forms or links, and its style sheets as one text. */
export function sanitize(html: string): { content: DocumentFragment; css: string } {
  // A parsed document loads and runs nothing.
  const parsed = new DOMParser().parseFromString(`<body>${html}`, 'text/html');
  const sheets = Document.prototype.querySelectorAll.call(parsed, 'style, link[rel=stylesheet]');
  const css = [...sheets].map((sheet) =>
    sheet.localName === 'link' ? `@import "${sheet.getAttribute('href')}";` : sheet.textContent,
  );
  const content = DOMPurify.sanitize(`<body>${html}`, { ...RULES, RETURN_DOM_FRAGMENT: true });
  return { content: content ?? new DocumentFragment(), css: css.join('\n') };
}
