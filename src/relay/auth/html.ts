import { createHash } from 'node:crypto';
import escapeHtml from 'escape-html';

/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly markup: string) {}
}

/** A template in which every string is text. Only other `Html` is markup. */
export function html(parts: TemplateStringsArray, ...values: (string | Html | Html[])[]): Html {
  const escaped = values.map((value) =>
    typeof value === 'string'
      ? escapeHtml(value)
      : [value]
          .flat()
          .map(({ markup }) => markup)
          .join(''),
  );
  return new Html(String.raw({ raw: parts }, ...escaped));
}

const STYLE = `
:root { color-scheme: light dark; font: 1.0625rem/1.5 system-ui, sans-serif; }
main { max-width: 28rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.25; }
label { display: block; font-weight: 600; }
input { box-sizing: border-box; width: 100%; margin: 0.25rem 0 1rem; padding: 0.6rem; font: inherit; }
button { margin: 0 0.5rem 0.5rem 0; padding: 0.6rem 1.4rem; font: inherit; }
h2 { font-size: 1.15rem; margin: 2rem 0 0.5rem; }
code { font: 0.9em ui-monospace, monospace; user-select: all; }
small { display: block; font-weight: 400; font-size: 0.875rem; opacity: 0.8; }
ul { margin: 0; padding: 0; list-style: none; }
li { padding: 0.6rem 0; border-bottom: 1px solid #8886; }
fieldset { margin: 0 0 1rem; padding: 0; border: 0; }
legend { padding: 0; }
.choice { display: flex; gap: 0.75rem; margin-top: 0.5rem; padding: 0.6rem 0.75rem; border: 1px solid #8886; border-radius: 0.4rem; }
.choice input { flex: none; width: 1.2rem; height: 1.2rem; margin: 0.2rem 0 0; }
.row { display: flex; gap: 0.75rem; align-items: center; justify-content: space-between; }
.row button { flex: none; margin: 0; padding: 0.5rem 0.8rem; }
.presence { padding: 0.6rem 0.75rem; border-radius: 0.4rem; background: #8882; }
.online { background: #1e8e3e30; }
[role='alert'], [role='status'] { padding: 0.5rem 0.75rem; border-left: 0.25rem solid #d93025; font-weight: 600; }
[role='status'] { border-color: #1e8e3e; }
.code { font: 700 2rem ui-monospace, monospace; letter-spacing: 0.1em; }
`;
const STYLE_ELEMENT = new Html(`<style>${STYLE}</style>`);

// The second half of a double click may land on the next page, and on another button there.
const SCRIPT = `
let sentAt = 0;
addEventListener('click', (event) => event.detail > 1 && event.target.closest('button') && event.preventDefault());
addEventListener('submit', (event) => (Date.now() - sentAt < 1000 ? event.preventDefault() : (sentAt = Date.now())));
`;
const SCRIPT_ELEMENT = new Html(`<script>${SCRIPT}</script>`);

const sourceOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export const PAGE_HEADERS = {
  // oidc-provider adds the hash of its one script, which submits a form, to script-src.
  'content-security-policy': [
    "default-src 'none'",
    `script-src ${sourceOf(SCRIPT)}`,
    `style-src ${sourceOf(STYLE)}`,
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

export function page(title: string, content: Html): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} - ankimcp relay</title>
        ${STYLE_ELEMENT} ${SCRIPT_ELEMENT}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`.markup;
}
