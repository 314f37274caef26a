import {
  applyEdits,
  type FormattingOptions,
  modify,
  parse,
  type ParseError,
  stripComments,
} from 'jsonc-parser';
import { parse as parseToml, patch, stringify } from '@decimalturn/toml-patch';
import { has, set } from 'es-toolkit/compat';
import { messageOf } from '../../errors';

/** How a configuration is written. Edits leave the rest of its text as it is. */
export interface Syntax {
  /** Throws an error whose message says what is wrong with the file. */
  parse(text: string): unknown;
  set(text: string, keys: string[], value: unknown): string;
}

/** JSON that may have comments. */
export const JSONC: Syntax = {
  parse(text) {
    if (isBlank(text)) return {};
    const errors: ParseError[] = [];
    const root: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors[0])
      throw new Error(`is not valid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}`);
    return root;
  },
  set(given, keys, value) {
    const text = isBlank(given) ? `${given}\n{}\n`.trimStart() : given;
    return applyEdits(text, modify(text, keys, value, { formattingOptions: layoutOf(text) }));
  },
};

export const TOML: Syntax = {
  parse(text) {
    try {
      return JSON.parse(JSON.stringify(parseToml(text))) as unknown;
    } catch (error) {
      throw new Error(`is not valid TOML (${messageOf(error).split('\n')[0]?.replace(/:$/, '')})`, {
        cause: error,
      });
    }
  },
  set(text, keys, value) {
    const root = parseToml(text) as object;
    if (has(root, keys.slice(0, 2))) return patch(text, set(root, keys, value));
    // A patch would put a new table on one line, where Codex's own commands and docs have a section.
    const newLine = text.includes('\r\n') ? '\r\n' : '\n';
    const section = `[${keys.join('.')}]${newLine}${stringify(value, { newLine })}`;
    return text.trim() ? text.trimEnd() + newLine + newLine + section : section;
  },
};

function isBlank(text: string): boolean {
  return stripComments(text).trim() === '';
}

function layoutOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const insertSpaces = !indent.includes('\t');
  return { insertSpaces, tabSize: insertSpaces ? indent.length : 4 };
}
