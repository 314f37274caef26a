import { parseDocument } from 'yaml';
import { InputError } from '../../errors';

export interface FrontMatter {
  deck?: string;
  tags: string[];
  /** How many lines it takes, with its two rules. */
  length: number;
  /** The numbers of its lines that set something else, such as a title. */
  unused: number[];
}

const BLOCK = /^---[ \t]*\n([^]{0,100000}?\n)??---[ \t]*(?:\n|$)/;
const KEY = /^(?!(?:[QAC]|Question|Answer):)[\p{L}\d_][\p{L}\d_ -]{0,50}(?::(?!:)|=(?!=))/u;
const OUR_KEY = /^(deck|name|target deck|cards-deck|tags|file tags) *[:=]/i;
const GOES_ON = /^([ \t]|- |$)/;

/** Reads the YAML between the two rules at the top of a Markdown file, unless a card stands there. */
export function readFrontMatter(text: string): FrontMatter {
  const block = BLOCK.exec(text)?.[1] ?? '';
  const lines = block.split('\n').slice(0, -1);
  const isSettings =
    KEY.test(lines.find((line) => /^[^#]/.test(line.trim())) ?? '') &&
    lines.every((line) => KEY.test(line) || GOES_ON.test(line) || line.startsWith('#')) &&
    // `# Cell` is a heading unless it stands among our settings.
    (!/^#/m.test(block) || lines.some((line) => OUR_KEY.test(line)));
  if (!isSettings) return { tags: [], length: 0, unused: [] };

  let isOurs = false;
  const unused = lines.flatMap((line, at) => {
    if (KEY.test(line)) isOurs = OUR_KEY.test(line);
    return (isOurs && !line.startsWith('#')) || !line.trim() ? [] : [at + 2];
  });
  // Other settings are not parsed, since editors accept much that is not YAML.
  const ours = lines.map((line, at) => (unused.includes(at + 2) ? '' : line));
  return { ...settingsIn(ours.join('\n')), length: lines.length + 2, unused };
}

function settingsIn(block: string): Pick<FrontMatter, 'deck' | 'tags'> {
  // hashcards writes `name = "Deck"`. The failsafe schema keeps `007` and `no` as text.
  const yaml = parseDocument(block.replace(/^([\w-]+) *= */gm, '$1: '), { schema: 'failsafe' });
  const line = yaml.errors[0]?.linePos?.[0].line;
  if (line) {
    throw new InputError(
      `The front matter is not valid YAML at line ${line + 1}. Put quotes around a value that has ": " in it.`,
    );
  }
  const entries = Object.entries((yaml.toJS() ?? {}) as object);
  const [deck, name, tags] = [/deck$/i, /^name$/i, /tags$/i].map(
    (key): unknown => entries.find(([each]) => key.test(each))?.[1],
  );
  return {
    deck: [deck, name].find(isText),
    tags: (isText(tags) ? tags.split(/[\s,]+/) : [tags].flat())
      .filter(isText)
      .map((tag) => tag.replace(/^#/, '')),
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}
