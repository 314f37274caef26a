import { z } from 'zod';
import { quote } from '../../wording';
import { GAP_OPENING } from '../../content/cloze';
import { numberGaps } from './gaps';
import { HEADING, joinLines, RULE, type Line } from './markdown-lines';
import type { MarkdownFile } from './types';

/** The comment in which an export records a note's type, deck and tags. */
export const NOTE_COMMENT = /^<!-- note (\{.*\}) -->\s*$/;

const noteDetails = z.object({
  noteType: z.string().optional(),
  deck: z.string().optional(),
  tags: z.array(z.string()).default([]),
});

// "Q:", and the ways people dress it up: "**Q:**", "- Q1:", "2. Question:", "### Q:". An export adds "A (Field):".
const MARKER =
  /^(?:[-*] |\d+[.)] |#+ | {1,4})?(\*\*|)(question|answer|[qac])(?: ?\d+| \([^:]*\))?(?:\1[:：]|[:：]\1)(?![\\/:])[ \t\u00a0]*/i;

interface Block {
  kind: string;
  comment?: string;
  fields: [Line[], ...Line[][]];
}

export function startsPair(line: Line): boolean {
  const kind = markerOf(line)?.kind;
  return kind === 'q' || (kind === 'c' && hasGap(line.text));
}

/** Reads `Q:` and `A:` pairs and `C:` lines. Headings and rules only divide them. */
export function readPairs(lines: Line[]): MarkdownFile {
  const file: MarkdownFile = { style: 'Q/A', entries: [], problems: [], notices: [] };
  const blocks: Block[] = [];
  let open: Block | undefined;
  let comment: string | undefined;

  lines.forEach((line, index) => {
    const marker = markerOf(line);
    const noted = line.isVerbatim ? undefined : NOTE_COMMENT.exec(line.text)?.[1];
    // Straight below other text and with no gap, "C:" is the third of several choices.
    const isChoice = marker?.kind === 'c' && open && !hasGap(line.text) && lines[index - 1]?.text.trim();
    if (marker?.kind === 'a' && open) {
      open.fields.push([marker.rest]);
    } else if (marker && !isChoice) {
      open = { kind: marker.kind, comment, fields: [[marker.rest]] };
      blocks.push(open);
      comment = undefined;
    } else if (noted || (!line.isVerbatim && (RULE.test(line.text) || HEADING.test(line.text)))) {
      [open, comment] = [undefined, noted];
    } else if (open) {
      open.fields.at(-1)?.push(line);
    } else if (line.text.trim()) {
      file.notices.push({ line: line.number, reason: `Left out, as part of no card: ${quote(line.text)}.` });
    }
  });

  for (const block of blocks) addBlock(file, block);
  return file;
}

function addBlock(file: MarkdownFile, block: Block): void {
  const line = block.fields[0][0]?.number ?? 0;
  const fail = (reason: string): void => void file.problems.push({ line, reason });
  const [first = '', ...answers] = block.fields.map(joinLines);

  if (block.comment) {
    const details = noteDetails.safeParse(parseJson(block.comment)).data;
    if (!details) return fail('The "<!-- note … -->" comment above it is damaged. Mend it or remove it.');
    file.entries.push({ line, fields: [first, ...answers], ...details });
  } else if (block.kind === 'a') {
    fail(`The answer ${quote(first)} has no "Q:" above it.`);
  } else if (block.kind === 'c') {
    const text = numberGaps(first);
    if (text === undefined)
      return fail(`A "[" is never closed in ${quote(first)}. Write \\[ for a plain bracket.`);
    if (!GAP_OPENING.test(text))
      return fail(`${quote(first)} has no gap. Put the part to hide in [brackets].`);
    file.entries.push({ line, fields: [text, ...answers], tags: [] });
  } else if (answers.length === 2 && /^B[:：]/im.test(answers[0] ?? '')) {
    // The first "A:" was the first of several choices.
    file.entries.push({ line, fields: [`${first}\nA: ${answers[0]}`, answers[1] ?? ''], tags: [] });
  } else if (answers.length > 1) {
    fail(`${quote(first)} has a second "A:" on line ${block.fields[2]?.[0]?.number}. Is a "Q:" missing?`);
  } else if (!answers[0] && !GAP_OPENING.test(first)) {
    fail(`The question ${quote(first)} has no answer. Add an "A:" line below it.`);
  } else {
    file.entries.push({ line, fields: [first, ...answers], tags: [] });
  }
}

function markerOf(line: Line): { kind: string; rest: Line } | undefined {
  const match = line.isVerbatim ? null : MARKER.exec(line.text);
  if (!match) return undefined;
  return {
    kind: match[2]?.[0]?.toLowerCase() ?? '',
    rest: { ...line, text: line.text.slice(match[0].length) },
  };
}

function hasGap(text: string): boolean {
  return GAP_OPENING.test(numberGaps(text) ?? '{{c1::');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
