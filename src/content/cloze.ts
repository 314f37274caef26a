export const GAP_OPENING = /\{\{c\d+(?:,\d+)*::/;
const MARKS = new RegExp(`(${GAP_OPENING.source}|\\}\\})`);

export interface Gap {
  numbers: number[];
  /** With the gaps inside it already replaced. */
  text: string;
  hint?: string;
}

/** Reads cloze gaps as Anki does, innermost first, and puts what `replace` gives in the place of each. */
export function replaceGaps(field: string, replace: (gap: Gap) => string): string {
  const outside = { opening: '', text: '' };
  const open: { opening: string; text: string; hint?: string }[] = [];

  for (const token of field.split(MARKS)) {
    const gap = open.at(-1);
    if (GAP_OPENING.test(token)) {
      open.push({ opening: token, text: '' });
    } else if (gap && token === '}}') {
      open.pop();
      const numbers = gap.opening.match(/\d+/g)?.map(Number) ?? [];
      (open.at(-1) ?? outside).text += replace({ numbers, text: gap.text, hint: gap.hint });
    } else if (gap) {
      const [text, ...hint] = token.split('::');
      gap.text += text;
      if (hint.length > 0) gap.hint = hint.join('::');
    } else {
      outside.text += token;
    }
  }
  return [outside, ...open].map(({ opening, text }) => opening + text).join('');
}

export function gapsIn(field: string): Gap[] {
  const gaps: Gap[] = [];
  replaceGaps(field, (gap) => {
    gaps.push(gap);
    return gap.text;
  });
  return gaps;
}

/** Each number makes a card. Anki makes none for `c0`. */
export function gapNumbers(field: string): number[] {
  const numbers = new Set(gapsIn(field).flatMap((gap) => gap.numbers));
  return [...numbers].filter((number) => number > 0).sort((a, b) => a - b);
}
