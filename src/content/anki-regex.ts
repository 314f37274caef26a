import { RRegex } from 'rregex';
import { InputError, messageOf } from '../errors';
import { shortened } from '../wording';
import { type Match, type Matcher, type Replaced, type ReplaceJob, replaceIn } from './replace';

// Patterns run on Rust's regex library, as they do in Anki, so `\w` and `\b` know every script.

/** Anki parts fields with it, so no field holds it. */
const SEPARATOR = '\u001f';

export function replaceByPattern({ request, texts }: ReplaceJob): Replaced[] {
  const regex = compile((request.matchCase ? '' : '(?i)') + request.find.normalize());
  try {
    return replaceIn(texts, request, matcherOf(regex));
  } finally {
    regex.free();
  }
}

function compile(pattern: string): RRegex {
  try {
    return new RRegex(pattern);
  } catch (error) {
    const cause = messageOf(error).split('error: ').at(-1) ?? '';
    throw new InputError(`find is not a regular expression that Anki takes: ${shortened(cause, 300)}`);
  }
}

/** The library's own list of groups leaves out those that took no part, so they are read from a replacement. */
function matcherOf(regex: RRegex): Matcher {
  const names: (string | null)[] = regex.captureNames();
  const template = SEPARATOR + names.map((_, group) => `\${${group}}${SEPARATOR}`).join('');
  return {
    names,
    matchesIn(text) {
      const pieces = regex.replaceAll(text, template).split(SEPARATOR);
      const matches: Match[] = [];
      for (let at = 0, index = 0; at < pieces.length - 1; at += names.length + 1) {
        const groups = pieces.slice(at + 1, at + 1 + names.length);
        index += pieces[at]?.length ?? 0;
        matches.push({ index, groups });
        index += groups[0]?.length ?? 0;
      }
      return matches;
    },
  };
}
