import { signal } from '@preact/signals';
import type { ImportChoices } from '../../src/features/views/file-protocol';
import { kept } from '../app/kept';

/** A file that waits on the server, and what has been chosen for it. */
export interface Job {
  id: string;
  name: string;
  choices: ImportChoices;
}

/** Pasted text is sent as a file, whose name is also its deck's unless another is chosen. */
export const PASTED_NAME = 'Imported.txt';

export const job = kept<Job | undefined>('import', undefined);

/** A longer text would crowd out the rest of what is kept, so it lasts only until a reload. */
const MAX_KEPT_TEXT = 100_000;
const [shortText, longText] = [kept('text to import', ''), signal('')];

export const pastedText = (): string => longText.value || shortText.value;

export function setPastedText(text: string): void {
  [shortText.value, longText.value] = text.length > MAX_KEPT_TEXT ? ['', text] : [text, ''];
}

export function choose(choices: ImportChoices): void {
  const current = job.peek();
  if (current) job.value = { ...current, choices: { ...current.choices, ...choices } };
}
