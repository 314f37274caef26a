import { z } from 'zod';
import { InputError, LostReplyError } from '../../errors';
import { defineTool, type Input, nonBlank, type Output, prose, quote, success, Tool } from '../../toolkit';
import type { Change } from '../history/change';
import { Journal, recorded } from '../history/journal';
import { cleanTags } from '../tags/tag-names';
import type { NoteOutcome } from './adding';
import { NoteAdder } from './note-adder.service';
import {
  cards,
  dryRunKeys,
  duplicateOptions,
  fields,
  messageFrom,
  similar,
  tags,
  writingOptions,
} from './schemas';

const tool = defineTool({
  name: 'addNote',
  title: 'Add a note',
  description:
    'Add one note to an existing Anki deck; for several, use addNotes. fields maps names (see modelFieldNames) to HTML, or to Markdown with ' +
    'format: markdown, which takes $math$, {{c1::cloze}} and ![](url or path). dry_run previews the cards and lists problems, writing nothing.',
  effect: 'add',
  openWorld: true,
  input: {
    deckName: nonBlank,
    modelName: nonBlank,
    fields,
    tags,
    ...duplicateOptions,
    duplicateScopeOptions: z
      .object({
        deckName: z.string().optional(),
        checkChildren: z.boolean().optional(),
        checkAllModels: z.boolean().optional(),
      })
      .optional(),
    ...writingOptions,
  },
  output: {
    success,
    noteId: z.number().optional(),
    deckName: z.string(),
    modelName: z.string(),
    details: z.object({
      fieldsAdded: z.number(),
      tagsAdded: z.number(),
      duplicateCheckScope: z.enum(['deck', 'collection', 'default', 'none']),
    }),
    similar,
    cards,
    ...dryRunKeys,
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class AddNoteTool {
  constructor(
    private readonly adder: NoteAdder,
    private readonly journal: Journal,
  ) {}

  run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const summary = `Added a note to ${quote(input.deckName)}`;
    return this.journal.record({ summary }, (change) => this.add(input, change));
  }

  private async add(input: Input<typeof tool>, change: Change): Promise<Output<typeof tool>> {
    const { allowDuplicate, duplicateScope, duplicateScopeOptions, dry_run: dryRun } = input;
    const { deckName, modelName, outcomes, notices, problems } = await this.adder.add({
      ...input,
      notes: [{ fields: input.fields }],
      duplicates: { allowDuplicate, duplicateScope, duplicateScopeOptions },
      dryRun,
      change,
    });
    const [outcome] = outcomes as [NoteOutcome];
    const refusal = refusalOf(outcome);
    if (outcome.status === 'unknown') throw new LostReplyError(refusal);
    if (refusal && !dryRun) throw new InputError(refusal);

    const allProblems = [...new Set([...problems, ...(refusal?.split('\n') ?? [])])];
    return {
      success: allProblems.length === 0,
      noteId: outcome.noteId,
      deckName,
      modelName,
      details: {
        fieldsAdded: Object.keys(input.fields).length,
        tagsAdded: cleanTags(input.tags ?? []).tags.length,
        duplicateCheckScope: allowDuplicate ? 'none' : (duplicateScope ?? 'default'),
      },
      similar: outcome.similar,
      cards: outcome.cards,
      ...(dryRun && { dryRun, problems: allProblems }),
      message: messageFrom(notices, dryRun),
    };
  }
}

function refusalOf({ status, error, similar = [] }: NoteOutcome): string | undefined {
  if (status !== 'skipped') return error;
  const closest = similar[0] ? ` The closest is note ${similar[0].noteId}, ${quote(similar[0].text)}.` : '';
  return `This note is a duplicate: another has the same first field.${closest} Edit that one with updateNoteFields, or set allowDuplicate.`;
}
