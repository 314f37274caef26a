import { quote } from '../../wording';
import { readFrontMatter } from './front-matter';
import { HEADING, joinLines, linesOf, RULE, withoutComments, type Line } from './markdown-lines';
import { NOTE_COMMENT, readPairs, startsPair } from './markdown-pairs';
import type { MarkdownFile } from './types';

interface Section {
  line: number;
  level: number;
  title: string;
  body: Line[];
}

/** Whether text that came without a telling file name is Markdown rather than a table. */
export function looksLikeMarkdown(text: string): boolean {
  const { lines } = linesOf(text);
  const headings = lines.filter((line) => HEADING.test(line.text));
  return lines.some(startsPair) || headings.length > 1 || headings.some((line) => isQuestion(line.text));
}

export function readMarkdown(text: string): MarkdownFile {
  const { lines: allLines, frontMatter } = linesOf(text);
  const lines = withoutComments(allLines, NOTE_COMMENT);
  const file = lines.some(startsPair) ? readPairs(lines) : readHeadings(lines);
  const { deck, tags } = readFrontMatter(frontMatter);
  for (const entry of file.entries) {
    entry.deck ??= deck;
    entry.tags.push(...tags);
  }
  return failUnclosed(file, lines);
}

/** The last entry has swallowed all that follows its open block. */
function failUnclosed(file: MarkdownFile, lines: Line[]): MarkdownFile {
  const unclosed = lines.find((line) => line.isUnclosed);
  if (!unclosed) return file;
  const reason = `The block that opens on line ${unclosed.number} is never closed, so nothing below it was read. Close it.`;
  const last = file.entries.at(-1);
  const isSwallower = last && !file.problems.some(({ line }) => line > last.line);
  if (isSwallower) file.entries.pop();
  file.problems.push({ line: isSwallower ? last.line : unclosed.number, reason });
  return file;
}

/** A heading is a question and the text below is its answer, unless it only groups deeper headings. */
function readHeadings(lines: Line[]): MarkdownFile {
  const file: MarkdownFile = { style: 'headings', entries: [], problems: [], notices: [] };
  const sections = sectionsOf(lines);
  sections.forEach(({ line, level, title, body }, index) => {
    const last = body.findLastIndex(({ text }) => text.trim() && !RULE.test(text));
    const answer = joinLines(body.slice(0, last + 1));
    const isGroup = level === 0 || (sections[index + 1]?.level ?? 0) > level;
    if (isGroup && answer) {
      file.notices.push({ line, reason: `Left out, as part of no card: ${quote(answer)}.` });
    } else if (answer) {
      file.entries.push({ line, fields: [title, answer], tags: [] });
    } else if (!isGroup) {
      file.problems.push({ line, reason: `The heading ${quote(title)} has no answer below it.` });
    }
  });
  return file;
}

function sectionsOf(lines: Line[]): Section[] {
  let open: Section = { line: lines[0]?.number ?? 1, level: 0, title: '', body: [] };
  const sections = [open];
  for (const line of lines) {
    const [, marks, title = ''] = (!line.isVerbatim && HEADING.exec(line.text)) || [];
    // The answer to a question may have headings of its own.
    const isInAnswer = marks && marks.length > open.level && isQuestion(open.title) && !isQuestion(title);
    if (marks && !isInAnswer) {
      open = { line: line.number, level: marks.length, title, body: [] };
      sections.push(open);
    } else {
      open.body.push(line);
    }
  }
  return sections;
}

function isQuestion(title: string): boolean {
  return /[?？؟][\s*_]*$/.test(title);
}
