// Builds each page into one HTML document. A page that shows cards has the document of their frame inside.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { build } from 'esbuild';
import { writePacked } from './build/packed.mjs';

// By their names in src/toolkit/pages.ts.
const PAGES = {
  proposal: { title: 'Drafts', script: 'view/proposal/main.tsx', css: 'view/proposal/style.css' },
  study: { title: 'Study', script: 'view/main.tsx', css: 'view/style.css' },
  charts: { title: 'Chart', script: 'view/charts/main.tsx', css: 'view/charts/style.css' },
};

const katex = dirname(createRequire(import.meta.url).resolve('katex'));
// The version that Anki gives to templates.
const JQUERY = 'node_modules/jquery/dist/jquery.min.js';

// The browser slants and thickens the regular faces in their place, which keeps the page small.
const SPARED_FONTS = /(Caligraphic|Fraktur|SansSerif)-(Bold|Italic)|Main-BoldItalic/;

// The view takes only geometry from src/content, whose HTML parser would otherwise come along unused.
const withoutParser = {
  name: 'without-parser',
  setup(bundler) {
    bundler.onResolve({ filter: /^htmlparser2$/ }, () => ({ external: true, sideEffects: false }));
  },
};

// Some hosts refuse a page of over a megabyte.
const deflated = (text) => deflateRawSync(text, { level: 9 }).toString('base64');

/** Writes the pages to `folder`, and gives the source files that went into them. */
export async function buildPages(folder) {
  const inputs = [JQUERY];
  const constants = {
    VERSION: JSON.parse(readFileSync('package.json', 'utf8')).version,
    CARD_PAGE: deflated(await cardPage(inputs)),
    JQUERY: deflated(readFileSync(JQUERY)),
  };
  const hashes = {};
  const pages = {};
  mkdirSync(folder, { recursive: true });
  for (const [name, { title, script, css }] of Object.entries(PAGES)) {
    const page = htmlPage({
      title,
      // A second line of defence: the card's frame loads no other page.
      policy: "frame-src 'none'",
      css: await bundle(inputs, css),
      script: await bundle(inputs, script, constants),
    });
    pages[name] = page;
    hashes[name] = createHash('sha256').update(page).digest('hex').slice(0, 8);
  }
  // In one file, where all that they share takes room once.
  writePacked(join(folder, 'html.json'), JSON.stringify(pages));
  writeFileSync(join(folder, 'pages.json'), JSON.stringify(hashes));
  return inputs;
}

/** The script that the server's browser runs before a card's own. Gives its source files. */
export async function buildReader(outfile) {
  const inputs = [];
  const CARD_CSS = await bundle(inputs, 'view/card/reviewer.css');
  mkdirSync(dirname(outfile), { recursive: true });
  writeFileSync(outfile, await bundle(inputs, 'view/reader/main.ts', { CARD_CSS }));
  return inputs;
}

async function cardPage(inputs) {
  const script = await bundle(inputs, 'view/card/main.ts', { MATH_FONTS: mathFonts() });
  const mathCss = readFileSync(join(katex, 'katex.min.css'), 'utf8').replace(/@font-face\{.*?\}/g, '');
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    'media-src data:',
    "form-action 'none'",
    "base-uri 'none'",
  ];
  return htmlPage({
    title: 'Card',
    policy: policy.join('; '),
    css: mathCss + (await bundle(inputs, 'view/card/style.css')),
    script,
  });
}

function mathFonts() {
  const folder = join(katex, 'fonts');
  const files = readdirSync(folder).filter((file) => file.endsWith('.woff2') && !SPARED_FONTS.test(file));
  return Object.fromEntries(
    files.map((file) => [basename(file, '.woff2'), readFileSync(join(folder, file), 'base64')]),
  );
}

/** Adds its source files to `inputs`. */
async function bundle(inputs, entry, constants = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    plugins: [withoutParser],
    // The fake clock asks for these only under Node.
    external: ['timers', 'timers/promises', 'perf_hooks', 'util'],
    target: ['chrome111', 'safari16.4', 'firefox115'],
    define: Object.fromEntries(Object.entries(constants).map(([key, value]) => [key, JSON.stringify(value)])),
  });
  inputs.push(...Object.keys(metafile.inputs));
  // In a script, `<!--` changes where the HTML parser looks for the closing tag.
  return outputFiles[0].text.replaceAll('<!--', '\\x3C!--');
}

function htmlPage({ title, policy, css, script }) {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${css}</style>
</head>
<body><script>${script}</script></body>
</html>
`;
}
