import { unescape } from 'node:querystring';
import { uniq } from 'es-toolkit';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';

const isPlain = (name: string): boolean =>
  !(['', '.', '..'].includes(name.trim()) || /[/\\]|^[a-z]:/i.test(name) || name.includes('\0'));

/** Refuses a name, or a pattern, that could reach outside the media folder. It never alters one. */
export function checkFileName(name: string): void {
  if (isPlain(name)) return;
  throw new InputError(
    `${quote(name)} is not a plain file name. Give one such as "heart.png", with no folder.`,
  );
}

/** Recent Anki stores new files in lower case, while older files and references in notes keep their capitals. */
export function spellings(name: string): string[] {
  checkFileName(name);
  return uniq([name, name.normalize().toLowerCase()]);
}

/** A field may also hold a name as a browser would send it, with %20 for a space, or name no file at all. */
export function spellingsInField(source: string): string[] {
  return uniq([source, unescape(source)].filter(isPlain).flatMap(spellings));
}
