import { z } from 'zod';
import { AnkiClient, fields, lookUpNotes, unknownNotes } from '../../anki';
import { defineTool, ids, prose, sentences, success, Tool, withinBudget } from '../../toolkit';
import type { Input, Output } from '../../toolkit';
import { MAX_NOTES } from './schemas';

const note = z.object({
  noteId: z.number(),
  modelName: z.string(),
  tags: z.array(z.string()),
  fields,
  cards: z.array(z.number()),
  mod: z.number().optional(),
});

const tool = defineTool({
  name: 'notesInfo',
  title: 'Read notes',
  description: "Get notes' HTML fields, tags and card ids. include_css adds each note type's CSS.",
  effect: 'read',
  input: { notes: ids(MAX_NOTES), include_css: z.boolean().optional() },
  output: {
    success,
    notes: z.array(note),
    count: z.number(),
    notFound: z.number(),
    requestedIds: z.array(z.number()),
    models: z.array(z.string()),
    css: z.record(z.string(), z.string()).optional(),
    message: prose,
  },
});

@Tool(tool)
export class NotesInfoTool {
  constructor(private readonly anki: AnkiClient) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { found, unknown } = await lookUpNotes(this.anki, input.notes);
    const notes = withinBudget(found, (note) => JSON.stringify(note.fields).length);
    const left = found.slice(notes.length).map(({ noteId }) => noteId);
    const models = [...new Set(notes.map(({ modelName }) => modelName))];
    return {
      notes,
      count: notes.length,
      notFound: unknown.length,
      requestedIds: input.notes,
      models,
      css: input.include_css ? await this.cssOf(models) : undefined,
      message: sentences(
        unknownNotes(unknown),
        left.length > 0 && `These notes did not fit, so ask for them again: ${left.join(', ')}.`,
      ),
    };
  }

  private async cssOf(models: string[]): Promise<Record<string, string>> {
    const entries = models.map(async (modelName) => {
      const { css } = await this.anki.call('modelStyling', { modelName });
      return [modelName, css] as const;
    });
    return Object.fromEntries(await Promise.all(entries));
  }
}
