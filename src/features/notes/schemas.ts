import { z } from 'zod';
import { sentences } from '../../toolkit';

// Arguments and result keys that the note tools share.

export const MAX_NOTES = 100;

export const fields = z.record(z.string(), z.string());
export const tags = z.array(z.string()).optional();

export const writingOptions = {
  format: z.enum(['html', 'markdown']).default('html'),
  dry_run: z.boolean().optional(),
};

export const duplicateOptions = {
  allowDuplicate: z.boolean().optional(),
  duplicateScope: z.enum(['deck', 'collection']).optional(),
};

/** `index` stands for `noteId` where a dry run matches an earlier note of its own batch. */
export const similar = z
  .array(z.object({ noteId: z.number().optional(), index: z.number().optional(), text: z.string() }))
  .optional();

export const cards = z.array(z.object({ front: z.string(), back: z.string() })).optional();

export const dryRunKeys = { dryRun: z.boolean().optional(), problems: z.array(z.string()).optional() };

export function messageFrom(notices: string[], dryRun?: boolean): string | undefined {
  return sentences(dryRun && 'Dry run: nothing was written.', ...notices);
}
