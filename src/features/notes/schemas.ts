import { z } from 'zod';

// Arguments and result keys that the note tools share.

export const MAX_NOTES = 100;

export const fields = z.record(z.string(), z.string());
export const tags = z.array(z.string()).optional();

export const format = z.enum(['html', 'markdown']).default('html');

export const duplicateOptions = {
  allowDuplicate: z.boolean().optional(),
  duplicateScope: z.enum(['deck', 'collection']).optional(),
};

/** `index` stands for `noteId` where a dry run matches an earlier note of its own batch. */
export const similar = z
  .array(z.object({ noteId: z.number().optional(), index: z.number().optional(), text: z.string() }))
  .optional();

export const cards = z
  .array(z.object({ front: z.string(), back: z.string(), scripted: z.boolean().optional() }))
  .optional();

/** In a dry run, what would make the real call fail. */
export const problems = z.array(z.string()).optional();

export const DRY_RUN = 'Dry run: nothing was written.';
