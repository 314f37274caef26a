export interface Line {
  number: number;
  text: string;
  /** In a code block or a displayed formula, where nothing is a marker. */
  isVerbatim: boolean;
  /** It opens such a block, which then runs to the end of the file. */
  isUnclosed?: boolean;
}

export const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*?)(?:\s+#+)?\s*$/;
export const RULE = /^ {0,3}(-{3,}|\*{3,}|_{3,})\s*$/;

const FRONT_MATTER =
  /^---[ \t]*\n((?:(?![QAC]:)(?:\w[\w-]* *[:=].*|[ \t].*|- .*|#.*|)\n)*?)---[ \t]*(?:\n|$)/;
const OUR_SETTING = /^(deck|name|tags) *[:=]/m;
const FENCE_OPENING = /^(?:[QAC](?: \([^:]*\))?: *)?\s*(`{3,}(?!.*`)|~{3,}|\$\$(?=\s*$))/;
// Shorter lines were ended on purpose; longer ones ran into an editor's margin.
const WRAP_COLUMN = 60;
const STARTS_BLOCK = /^\s*([-*+>|#<]|\d+[.)]\s|[A-Za-z][.):]\s|$)/;

/** The lines of a Markdown file, and apart from them its front matter. */
export function linesOf(text: string): { lines: Line[]; frontMatter: string } {
  const found = FRONT_MATTER.exec(text);
  // Between two rules, `# Cell` is a heading unless it stands among settings.
  const isCard = found && /^#/m.test(found[0]) && !OUR_SETTING.test(found[0]);
  const [block = '', frontMatter = ''] = (!isCard && found) || [];
  const skipped = block.split('\n').length - 1;
  let fence: string | undefined;
  const lines = text
    .slice(block.length)
    .split('\n')
    .map((line, index): Line => {
      const isVerbatim = fence !== undefined;
      if (fence === undefined) fence = FENCE_OPENING.exec(line)?.[1];
      else if (closes(fence, line)) fence = undefined;
      return { number: skipped + index + 1, text: line, isVerbatim };
    });
  const opening = fence && lines.findLast((line) => !line.isVerbatim);
  if (opening) opening.isUnclosed = true;
  return { lines, frontMatter };
}

/** A field's lines as its Markdown, with paragraphs that an editor wrapped joined again. */
export function joinLines(lines: Line[]): string {
  return lines
    .map(({ text, isVerbatim }, index) => {
      const next = lines[index + 1];
      const isProse = !isVerbatim && next && !next.isVerbatim && !FENCE_OPENING.test(next.text);
      const ranOn = text.length >= WRAP_COLUMN && !/( {2}|[\\|])$/.test(text) && !HEADING.test(text);
      return isProse && ranOn && !STARTS_BLOCK.test(next.text) ? `${text.trimEnd()} ` : `${text}\n`;
    })
    .join('')
    .trim();
}

/** Drops the comments that start a line, but for those that `keep` matches. */
export function withoutComments(lines: Line[], keep: RegExp): Line[] {
  let isInside = false;
  return lines.flatMap((line) => {
    isInside ||= !line.isVerbatim && line.text.startsWith('<!--') && !keep.test(line.text);
    if (!isInside) return [line];
    const end = line.text.indexOf('-->');
    isInside = end === -1;
    const rest = isInside ? '' : line.text.slice(end + '-->'.length).trim();
    return rest ? [{ ...line, text: rest }] : [];
  });
}

function closes(fence: string, line: string): boolean {
  return fence === '$$'
    ? line.includes(fence)
    : line.trim().startsWith(fence) && /^[\s`~]*($|\]|\}\})/.test(line);
}
