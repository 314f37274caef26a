import { z } from 'zod';
import { defineTool, type Input, nonBlank, type Output, prose, quote, success, Tool } from '../../toolkit';
import type { Change } from '../history/change';
import { Journal, recorded } from '../history/journal';
import type { NoteOutcome } from './adding';
import { NoteAdder } from './note-adder.service';
import {
  cards,
  dryRunKeys,
  duplicateOptions,
  fields,
  MAX_NOTES,
  messageFrom,
  similar,
  tags,
  writingOptions,
} from './schemas';

const outcome = z.object({
  index: z.number(),
  status: z.enum(['created', 'skipped', 'failed', 'unknown']),
  noteId: z.number().optional(),
  reason: z.string().optional(),
  error: z.string().optional(),
  similar,
  cards,
});

const tool = defineTool({
  name: 'addNotes',
  title: 'Add several notes',
  description:
    'Add notes of one type to one Anki deck, as addNote does. Skips duplicates. Tell the user of any note reported as similar.',
  effect: 'add',
  openWorld: true,
  input: {
    deckName: nonBlank,
    modelName: nonBlank,
    notes: z.array(z.object({ fields, tags })).min(1).max(MAX_NOTES),
    tags,
    ...duplicateOptions,
    ...writingOptions,
  },
  output: {
    success,
    deckName: z.string(),
    modelName: z.string(),
    totalRequested: z.number(),
    created: z.number(),
    skipped: z.number(),
    failed: z.number(),
    unknown: z.number().optional(),
    results: z.array(outcome),
    ...dryRunKeys,
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class AddNotesTool {
  constructor(
    private readonly adder: NoteAdder,
    private readonly journal: Journal,
  ) {}

  run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const summary = `Added notes to ${quote(input.deckName)}`;
    return this.journal.record({ summary }, (change) => this.add(input, change));
  }

  private async add(input: Input<typeof tool>, change: Change): Promise<Output<typeof tool>> {
    const { allowDuplicate, duplicateScope, dry_run: dryRun } = input;
    const { deckName, modelName, outcomes, notices, problems } = await this.adder.add({
      ...input,
      duplicates: { allowDuplicate, duplicateScope },
      dryRun,
      change,
    });
    const total = (wanted: NoteOutcome['status']): number =>
      outcomes.filter(({ status }) => status === wanted).length;
    return {
      success: problems.length === 0 && (total('created') > 0 || total('skipped') === outcomes.length),
      deckName,
      modelName,
      totalRequested: outcomes.length,
      created: total('created'),
      skipped: total('skipped'),
      failed: total('failed'),
      unknown: total('unknown') || undefined,
      results: outcomes,
      ...(dryRun && { dryRun, problems }),
      message: messageFrom(notices, dryRun),
    };
  }
}
