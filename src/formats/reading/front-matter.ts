import { parseDocument } from 'yaml';
import { InputError } from '../../errors';

export interface FrontMatter {
  deck?: string;
  tags: string[];
}

/** Reads the YAML between the two rules at the top of a Markdown file. */
export function readFrontMatter(block: string): FrontMatter {
  // hashcards writes `name = "Deck"`. The failsafe schema keeps `007` and `no` as text.
  const yaml = parseDocument(block.replace(/^([\w-]+) *= */gm, '$1: '), { schema: 'failsafe' });
  const line = yaml.errors[0]?.linePos?.[0].line;
  if (line) {
    throw new InputError(
      `The front matter is not valid YAML at line ${line + 1}. Put quotes around a value that has ": " in it.`,
    );
  }
  const entries = Object.entries((yaml.toJS() ?? {}) as object);
  const [deck, tags] = [/^(deck|name)$/i, /^tags$/i].map(
    (key): unknown => entries.find(([name]) => key.test(name))?.[1],
  );
  return {
    deck: isText(deck) ? deck : undefined,
    tags: (isText(tags) ? tags.split(/[\s,]+/) : [tags].flat()).filter(isText),
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}
