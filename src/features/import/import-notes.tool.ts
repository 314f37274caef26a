import { z } from 'zod';
import { defineWrite, type Input, type Pace, type PlanOf, Tool } from '../../toolkit';
import { Importer } from './importer.service';
import { reportShape } from './report';

const tool = defineWrite({
  name: 'import_notes',
  title: 'Import notes',
  description:
    'Import a CSV, TSV, xlsx, Markdown (Q:/A:, C: with [gaps], headings, Obsidian, Logseq) or apkg file, by path or as text. Creates the deck, skips identical notes, never overwrites; safe to repeat. Check first_notes in a dry run.',
  effect: 'add',
  idempotent: true,
  // Markdown may name pictures on the web.
  openWorld: true,
  input: {
    path: z.string().optional(),
    text: z.string().optional(),
    deck_name: z.string().optional(),
    model_name: z.string().optional(),
    tags: z.array(z.string()).max(100).optional(),
    columns: z
      .record(z.string(), z.string())
      .optional()
      .describe('Field (or tags, deck) to header name or number from 1'),
    header: z.boolean().optional(),
    separator: z.string().optional(),
    sheet: z.string().optional().describe('A name, or "all" for subdecks'),
    encoding: z.string().optional().describe('Default utf-8'),
  },
  output: reportShape,
});

@Tool(tool)
export class ImportNotesTool {
  constructor(private readonly importer: Importer) {}

  plan({ deck_name, model_name, ...input }: Input<typeof tool>, pace: Pace): Promise<PlanOf<typeof tool>> {
    return this.importer.plan({ ...input, deckName: deck_name, modelName: model_name }, pace);
  }
}
