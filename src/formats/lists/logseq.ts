/** Logseq's cards: a block tagged `#card` is a question, and the blocks below it are the answer. */

import { GAP_OPENING, replaceGaps } from '../../content/cloze';
import { InputError } from '../../errors';
import { quote } from '../../wording';
import { headingOf, isBlank, type Line, placeOf } from './markdown-lines';
import { changeProse, proseOf } from './prose';
import type { Cards } from './types';
import { fromWiki, HASHTAG, hashtagsIn } from './wiki-syntax';

const BLOCK_START = /^(\s*)-(?: |$)/;
const CARD_TAG = /(?<![\w&/])#card(?![\w/-])|#?\[\[card\]\]/gi;
const SPACED_CARD_TAG = new RegExp(` ?(?:${CARD_TAG.source})`, 'gi');
// Elsewhere a tag is one of the sentence's words.
const CLOSING_TAGS = new RegExp(
  `(?<=[?？.}]|\\[\\[card\\]\\])(?:[ \\t]*${HASHTAG}){1,50}[ \\t]*$|#card(?:[ \\t]+${HASHTAG}){1,50}[ \\t]*$`,
  'gmi',
);
const PROPERTY = /^([\w.-]+)::(?: (.*))?$/;
// What Logseq keeps for itself.
const OWN_PROPERTY = /^(card-.*|id|collapsed|heading|background-color|logseq\..*|(created|updated)-at)$/;
// The second form is that of the plugin Logseq Anki Sync.
const CLOZE = /\{\{(?:cloze|c(\d))\s(.{1,1000}?)\}\}(?!\})/g;
const PICTURE_SIZE = /(?<=\))\{:(?:height|width) [^{}]*\}/g;
const BLOCK_REFERENCE = /\{\{embed \(\(([\da-f-]{36})\)\)\}\}|(?<!\]\()\(\(([\da-f-]{36})\)\)/g;
const PLANNING = /^(SCHEDULED|DEADLINE): <.*>$/;
// Logseq writes its quotations and boxes as Org mode does.
const BOX = /^#\+BEGIN_(\w+) *(.*)\n([^]{0,100000}?)\n#\+END_\1$/gim;
const MAX_DEPTH = 100;

interface Block {
  indent: number;
  /** Its lines without bullet and indentation, less its properties. */
  text: string[];
  /** Those that it has understood. Any other ends in a notice. */
  lines: Line[];
  depth: number;
  properties: Map<string, string>;
  children: Block[];
  parent?: Block;
}

/** Whether the line marks a card, and stands in an outline. Obsidian has `#card` too. */
export function marksCard({ text, isVerbatim }: Line, next?: Line): boolean {
  if (isVerbatim || !/card|\{\{c/i.test(text)) return false;
  const isInOutline = /^(- |\s)/.test(text) || /^(\t- |\s*[\w-]+:: )/.test(next?.text ?? '');
  return (
    isInOutline && [CARD_TAG, CLOZE, /card-repeats:: /].some((sign) => proseOf(text).search(sign) !== -1)
  );
}

/** Page properties and then an outline. Even without a card, its `name:: value` lines are no questions. */
export function isLogseqPage(lines: Line[]): boolean {
  const [first, ...rest] = lines.filter((line) => !isBlank(line));
  const outline = rest.slice(rest.findIndex(({ text }) => !PROPERTY.test(text)));
  return (
    PROPERTY.test(first?.text ?? '') &&
    outline.some(({ text }) => BLOCK_START.test(text)) &&
    outline.every(({ text }) => /^[-\s]/.test(text))
  );
}

export function readLogseq(lines: Line[]): Cards {
  const [page, ...blocks] = blocksOf(lines);
  fillInReferences(blocks);
  const cards: Cards = { entries: [], problems: [], settings: [] };
  const schedules: number[] = [];
  if (page) cards.settings = page.lines.filter(({ text }) => PROPERTY.test(text)).map(({ number }) => number);

  blocks.forEach((block) => {
    const tags = tagsOf(block);
    const written = block.text.join('\n');
    const isTagged = proseOf(written).search(CARD_TAG) !== -1 || tags.includes('card');
    const question = markdownOf(changeProse(written, (prose) => prose.replace(CLOSING_TAGS, '')));
    const hasGap = GAP_OPENING.test(question);
    if (!isTagged && !hasGap) return;

    const place = placeOf(familyOf(block).flatMap((member) => member.lines));
    const answer = outlineOf(block.children);
    if (block.properties.has('card-last-reviewed')) schedules.push(place.line);
    if (!answer && !hasGap) {
      const reason = `The card ${quote(question)} has neither a block below it nor a cloze. Add its answer.`;
      return void cards.problems.push({ ...place, reason });
    }
    const closing = hashtagsIn(proseOf(written).match(CLOSING_TAGS)?.join(' ') ?? '');
    cards.entries.push({
      ...place,
      fields: [withoutHeadingMarks(question), answer].map(fromWiki),
      tags: [...(page ? tagsOf(page) : []), ...tags, ...closing].filter(
        (tag) => tag.toLowerCase() !== 'card',
      ),
      deck: deckOf(block),
    });
  });
  return { ...cards, schedules };
}

/** Every block in the order of the file. The first stands for the page, and holds its properties. */
function blocksOf(lines: Line[]): Block[] {
  const blank = (indent: number): Block => ({
    indent,
    depth: 0,
    text: [],
    lines: [],
    properties: new Map(),
    children: [],
  });
  let open = blank(-2);
  const blocks = [open];
  let isInLogbook = false;
  lines.forEach((line) => {
    const [bullet, space] = (!line.isVerbatim && BLOCK_START.exec(line.text)) || [];
    // Logseq writes a heading at the top level without a bullet.
    const isTopHeading = !line.isVerbatim && line.text.startsWith('#') && headingOf(line.text);
    if (bullet || isTopHeading) {
      const block = blank(space?.length ?? 0);
      let parent = open;
      while (parent.parent && parent.indent >= block.indent) parent = parent.parent;
      block.depth = parent.depth + 1;
      if (block.depth > MAX_DEPTH) {
        throw new InputError(
          `Line ${line.number} lies more than ${MAX_DEPTH} levels deep in the outline. Nothing was imported. Flatten it.`,
        );
      }
      parent.children.push(block);
      blocks.push((open = Object.assign(block, { parent })));
      isInLogbook = false;
    }
    const depth = bullet?.length ?? Math.min(open.indent + 2, line.text.search(/\S|$/));
    const text = line.text.slice(depth);
    const [, key, value = ''] = (!line.isVerbatim && PROPERTY.exec(text.trim())) || [];
    isInLogbook ||= !line.isVerbatim && text.trim() === ':LOGBOOK:';
    if (isInLogbook) {
      isInLogbook = text.trim() !== ':END:';
    } else if (key) {
      open.properties.set(key, value);
      if (OWN_PROPERTY.test(key) || key === 'tags' || key === 'deck') open.lines.push(line);
    } else if (line.isVerbatim || !PLANNING.test(text)) {
      open.text.push(text);
      if (!isBlank(line)) open.lines.push(line);
    }
  });
  return blocks;
}

/** Puts the text of a block of this page in the place of each reference to it. An embed has the blocks below too. */
function fillInReferences(blocks: Block[]): void {
  const byId = new Map(blocks.map((block) => [block.properties.get('id')?.trim(), block]));
  const fill = (reference: string, embedded?: string, named?: string): string => {
    const block = byId.get(embedded ?? named);
    return block
      ? withoutHeadingMarks(outlineOf([embedded ? block : { ...block, children: [] }]))
      : reference;
  };
  // All are worked out first, so that blocks that refer to each other cannot grow.
  const texts = blocks.map(({ text }) => text.map((line) => line.replace(BLOCK_REFERENCE, fill)));
  blocks.forEach((block, at) => (block.text = texts[at] ?? []));
}

function familyOf(block: Block): Block[] {
  return [block, ...block.children.flatMap(familyOf)];
}

/** A block's own Markdown, with Anki's gaps. */
function markdownOf(text: string): string {
  let count = 0;
  const gap = (_: string, number: string | undefined, inner: string): string => {
    const cue = inner.lastIndexOf('\\\\');
    const parts = cue === -1 ? [inner] : [inner.slice(0, cue), inner.slice(cue + 2)];
    return `{{c${number ?? ++count}::${parts
      .map((part) => part.trim().replaceAll('::', '\\:\\:'))
      .filter(Boolean)
      .join('::')}}}`;
  };
  const convert = (prose: string): string =>
    prose.replace(SPACED_CARD_TAG, '').replace(PICTURE_SIZE, '').replace(CLOZE, gap);
  return changeProse(text.replace(BOX, boxAsMarkdown), convert).trim();
}

function boxAsMarkdown(_: string, kind: string, language: string, inner: string): string {
  if (/^(src|example|query)$/i.test(kind)) return `\`\`\`${language}\n${inner}\n\`\`\``;
  if (language === 'latex') return `$$${inner}$$`;
  return `${language}\n${inner}`.trim().replace(/^/gm, '> ') + '\n';
}

/** One block as its text, and more as a list. Their gaps make cards of their own, and are filled in here. */
function outlineOf(children: Block[], isNested = false): string {
  const items = children
    .map((child) => ({
      bullet: child.properties.get('logseq.order-list-type') === 'number' ? '1. ' : '- ',
      text: [
        replaceGaps(markdownOf(child.text.join('\n')), ({ text }) => text),
        outlineOf(child.children, true),
      ]
        .filter(Boolean)
        .join('\n'),
    }))
    .filter(({ text }) => text);
  const [only] = items;
  if (only && items.length === 1 && !isNested) return only.text;
  return items
    .map(({ bullet, text }) => bullet + text.replaceAll('\n', `\n${' '.repeat(bullet.length)}`))
    .join('\n');
}

function withoutHeadingMarks(question: string): string {
  return headingOf(question) ? question.replace(/^#+\s+/, '') : question;
}

function tagsOf({ properties }: Block): string[] {
  const tags = (properties.get('tags') ?? '').split(/,|\s(?=#|\[\[)/);
  return tags.map((tag) => tag.trim().replace(/^#|\[\[|\]\]/g, '')).filter(Boolean);
}

/** `deck::` is the property of Logseq Anki Sync. It holds for every block below. */
function deckOf(block?: Block): string | undefined {
  if (!block) return undefined;
  const deck = block.properties.get('deck')?.replace(/\[\[|\]\]/g, '');
  return deck?.trim().replaceAll('/', '::') || deckOf(block.parent);
}
