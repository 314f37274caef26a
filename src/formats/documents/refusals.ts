import { MIB } from '../../config/limits';
import { InputError } from '../../errors';
import { MAX_MARKUP_BYTES, MAX_MEMORY_BYTES, MAX_NODES } from './limits';
import type { DocumentFile } from './types';

export function encrypted({ shown }: DocumentFile): InputError {
  return new InputError(`${shown} is encrypted, by a password or copy protection. Save a copy without it.`);
}

export function tooMuchText({ shown }: DocumentFile): InputError {
  return new InputError(
    `The text of ${shown} unpacks to more than the limit of ${MAX_MARKUP_BYTES / MIB} MiB. Split it.`,
  );
}

export function tooMuchMarkup({ shown }: DocumentFile): InputError {
  return new InputError(
    `${shown} unpacks to more than the limit of ${MAX_NODES} tags and attributes. Split it.`,
  );
}

export function tooHungry({ shown }: DocumentFile): InputError {
  return new InputError(
    `${shown} unpacks to more than the limit of ${MAX_MEMORY_BYTES / MIB} MiB of memory. Try other pages, or split it.`,
  );
}
