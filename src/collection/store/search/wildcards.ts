import { attempt, escapeRegExp } from 'es-toolkit';
import { translate } from './parse';

/** It stands in no name, so it can part the pieces of a pattern. */
const STAR = '\0';

/** Whether a name matches a term of a search, in any case. With `subtree`, so does a name below one that matches. */
export function nameMatcher(text: string, { subtree = false } = {}): (name: string) => boolean {
  const pattern = withStars(
    translate(text, { any: STAR, one: '[^]', literal: escapeRegExp }),
    subtree ? '(?:$|::)' : '$',
    'iu',
  );
  return (name) => pattern.test(name);
}

/** The same for a pattern of file names, with `*`, `?` and `[abc]`. */
export function fileMatcher(glob: string): (name: string) => boolean {
  const source = glob.replace(/\[(!?)(\]?[^\]]*)\]|[^]/gu, (piece, not: string, members?: string) => {
    if (members) return `[${not && '^'}${members.replace(/[\\\][^]/g, '\\$&')}]`;
    return { '*': STAR, '?': '[^]' }[piece] ?? escapeRegExp(piece);
  });
  const [, pattern] = attempt(() => withStars(source, '$', 'u'));
  return (name) => pattern?.test(name) ?? false;
}

/** Each piece takes its first match and never gives it back, so many stars cost no more than a few. */
function withStars(source: string, end: string, flags: string): RegExp {
  const [first = '', ...rest] = source.split(STAR);
  const last = rest.pop();
  const middle = rest.map((piece, at) => `(?=([^]*?${piece}))(?:\\${at + 1})`).join('');
  return new RegExp(`^${first}${middle}${last === undefined ? '' : `[^]*${last}`}${end}`, flags);
}
