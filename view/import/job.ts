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
export const pasted = kept('text to import', '');

export function choose(choices: ImportChoices): void {
  const current = job.peek();
  if (current) job.value = { ...current, choices: { ...current.choices, ...choices } };
}
