import { asStored } from '../../names';
import type { Refusal } from '../../refusal';
import { refusal } from '../session';

// Anki's search syntax, as a tree. Text keeps its backslashes, since they tell a wildcard from a character.

export type Search =
  { all: Search[] } | { any: Search[] } | { not: Search } | { text: string } | { key: string; value: string };

const MAX_DEPTH = 100;
const MAX_TERMS = 5000;

const QUOTED = /"((?:[^"\\]+|\\[^])*)("?)/y;
const BARE = /(?:[^ \u3000"()\\]+|\\[^]?)+/y;
const KEY = /^((?:[^:\\]|\\[^])*):/;

export const invalid = (cause: string): Refusal => refusal(`Invalid search: ${cause}`);

export function parseSearch(query: string): Search {
  return new Parser(asStored(query).trim()).whole();
}

class Parser {
  private at = 0;
  private terms = 0;

  constructor(private readonly query: string) {}

  whole(): Search {
    if (this.query === '') return { all: [] };
    const search = this.group(0);
    if (this.at < this.query.length) throw invalid('a closing bracket `)` has no opening one');
    return search;
  }

  /** As in Anki, `and` binds more tightly than `or`. */
  private group(depth: number): Search {
    if (depth > MAX_DEPTH) throw invalid(`brackets may be nested ${MAX_DEPTH} deep`);
    const choices: Search[][] = [[]];
    let word: string | undefined = '';
    for (let node; (node = this.node(depth));) {
      if (typeof node !== 'string') choices.at(-1)?.push(node);
      else if (word !== undefined) throw misplaced(node);
      else if (node === 'or') choices.push([]);
      word = typeof node === 'string' ? node : undefined;
    }
    if (word !== undefined) throw word ? misplaced(word) : invalid('a pair of brackets `()` is empty');
    const any = choices.map((all) => (all.length === 1 ? (all[0] as Search) : { all }));
    return any.length === 1 ? (any[0] as Search) : { any };
  }

  private node(depth: number): Search | 'and' | 'or' | undefined {
    const { query } = this;
    while (query[this.at] === ' ' || query[this.at] === '\u3000') this.at++;
    if (this.at >= query.length || query[this.at] === ')') return undefined;
    if (++this.terms > MAX_TERMS) throw invalid(`it may have ${MAX_TERMS} terms`);

    const isNegated = /^-[^ \u3000)]/.test(query.slice(this.at, this.at + 2));
    if (isNegated) this.at++;
    const node = query[this.at] === '(' ? this.bracketed(depth) : this.term();
    if (!isNegated) return node;
    if (typeof node === 'string') throw misplaced(node);
    return 'not' in node ? node.not : { not: node };
  }

  private bracketed(depth: number): Search {
    this.at++;
    const inside = this.group(depth + 1);
    if (this.query[this.at++] !== ')') throw invalid('an opening bracket `(` is never closed');
    return inside;
  }

  private term(): Search | 'and' | 'or' {
    if (this.query[this.at] === '"') return termOf(this.quoted());
    const [bare] = this.take(BARE);
    // Only the value is in quotes, as in deck:"My Deck".
    if (this.query[this.at] === '"' && KEY.exec(bare)?.[0] === bare) return termOf(bare + this.quoted());
    const word = bare.toLowerCase();
    return word === 'and' || word === 'or' ? word : termOf(bare);
  }

  private quoted(): string {
    const [, text = '', end] = this.take(QUOTED);
    if (!end) throw invalid('an opening double quote `"` is never closed');
    if (!text) throw invalid('a pair of double quotes `""` is empty');
    return text;
  }

  private take(pattern: RegExp): RegExpExecArray {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.query) as RegExpExecArray;
    this.at = pattern.lastIndex;
    return match;
  }
}

function termOf(text: string): Search {
  const [whole = '', key] = KEY.exec(text) ?? [];
  if (key === '') throw invalid('a colon `:` has no keyword before it. To search for one, write `\\:`');
  return key === undefined ? { text } : { key, value: text.slice(whole.length) };
}

const misplaced = (word: string): Refusal =>
  invalid(`an \`${word}\` does not join two terms. To search for the word, write \`"${word}"\``);

/** The characters of a term's text, each as `literal` gives it, with its wildcards as `any` and `one`. */
export function translate(
  text: string,
  to: { any: string; one: string; literal(character: string): string },
): string {
  return text.replace(/\\[^]?|[^]/gu, (piece) => {
    if (piece === '*' || piece === '_') return piece === '*' ? to.any : to.one;
    if (!piece.startsWith('\\')) return to.literal(piece);
    if (/^\\[\\":()*_-]$/.test(piece)) return to.literal(piece.slice(1));
    throw invalid(`the escape \`${piece}\` is unknown. To search for a backslash, write \`\\\\\``);
  });
}
