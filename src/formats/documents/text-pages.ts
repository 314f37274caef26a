import type { OpenDocument } from './types';

const PAGE_CHARACTERS = 6000;
/** As much as fits a page: up to a line's end, or failing that a space. */
const PAGE = new RegExp(
  `[^]{1,${PAGE_CHARACTERS}}(?:\\n|$)|[^]{1,${PAGE_CHARACTERS}}\\s|[^]{1,${PAGE_CHARACTERS}}`,
  'gu',
);

export function documentOf(pages: string[]): OpenDocument {
  return { pageCount: pages.length, read: (page) => ({ text: tidy(pages[page - 1] ?? '') }) };
}

/** For formats with no pages of their own. Each section starts a page. */
export function paginated(sections: string[]): OpenDocument {
  return documentOf(sections.flatMap((section) => tidy(section).match(PAGE) ?? []));
}

export function tidy(text: string): string {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  return lines.filter(Boolean).join('\n');
}

/** So that 10³ does not read 103. */
export function marked(sign: string, text: string): string {
  return text.trim() ? sign + grouped(text.trim()) + (text.endsWith(' ') ? ' ' : '') : text;
}

export function grouped(text: string): string {
  return /^(\d+|.)$/u.test(text) ? text : `(${text})`;
}
