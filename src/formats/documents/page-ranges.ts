import { range, uniq } from 'es-toolkit';
import { InputError } from '../../errors';
import { count, quote } from '../../wording';

const RANGE = /^\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?$/;

/** The pages that "3-7", "2,5" or "40-" names, or all of them. A range may run past the end. */
export function pagesIn(ranges: string | undefined, pageCount: number): number[] {
  if (!ranges?.trim()) return range(1, pageCount + 1);
  const named = ranges.split(',').flatMap((part) => {
    const [, first, dash, last] = RANGE.exec(part) ?? [];
    const [from, to] = [Number(first), dash ? Number(last || Infinity) : Number(first)];
    if (!(from <= to)) throw new InputError(`pages is ${quote(ranges)}. Write it like "3-7" or "2,5,9-".`);
    checkPage(from, pageCount);
    return range(from, Math.min(to, pageCount) + 1);
  });
  return uniq(named).sort((a, b) => a - b);
}

/** The reverse of `pagesIn`. */
export function rangesOf(pages: number[]): string {
  const firsts = pages.filter((page, at) => pages[at - 1] !== page - 1);
  const lasts = pages.filter((page, at) => pages[at + 1] !== page + 1);
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join(',');
}

export function checkPage(page: number, pageCount: number): void {
  if (page >= 1 && page <= pageCount) return;
  throw new InputError(`There is no page ${page}: the document has ${count(pageCount, 'page')}, from 1.`);
}
