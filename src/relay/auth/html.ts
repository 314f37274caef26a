import { createHash } from 'node:crypto';
import escapeHtml from 'escape-html';

/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly markup: string) {}
}

/** A template in which every string is text. Only other `Html` is markup. */
export function html(parts: TemplateStringsArray, ...values: (string | Html)[]): Html {
  const escaped = values.map((value) => (value instanceof Html ? value.markup : escapeHtml(value)));
  return new Html(String.raw({ raw: parts }, ...escaped));
}

const STYLE = `
:root { color-scheme: light dark; font: 1.0625rem/1.5 system-ui, sans-serif; }
main { max-width: 26rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; line-height: 1.25; }
label { display: block; font-weight: 600; }
input { box-sizing: border-box; width: 100%; margin: 0.25rem 0 1rem; padding: 0.6rem; font: inherit; }
button { margin: 0 0.5rem 0.5rem 0; padding: 0.6rem 1.4rem; font: inherit; }
[role='alert'] { padding: 0.5rem 0.75rem; border-left: 0.25rem solid #d93025; font-weight: 600; }
.code { font: 700 2rem ui-monospace, monospace; letter-spacing: 0.1em; }
`;
const STYLE_ELEMENT = new Html(`<style>${STYLE}</style>`);

export const PAGE_HEADERS = {
  // oidc-provider adds the hash of its one script, which submits a form, to script-src.
  'content-security-policy': [
    "default-src 'none'",
    'script-src',
    `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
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
        ${STYLE_ELEMENT}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`.markup;
}
