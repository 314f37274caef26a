import { InputError } from '../../errors';
import { quote } from '../../toolkit';

/** Refuses a name, or a pattern, that could reach outside the media folder. It never alters one. */
export function checkFileName(name: string): void {
  if (['', '.', '..'].includes(name.trim()) || /[/\\]|^[a-z]:/i.test(name) || name.includes('\0')) {
    throw new InputError(
      `${quote(name)} is not a plain file name. Give one such as "heart.png", with no folder.`,
    );
  }
}
