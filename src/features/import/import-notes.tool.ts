import { z } from 'zod';
import { defineTool, type Input, type Output, Tool, type ToolCall } from '../../toolkit';
import { Importer } from './importer.service';
import { paceOf } from './pace';
import { reportShape } from './report';

const tool = defineTool({
  name: 'import_notes',
  title: 'Import notes',
  description:
    'Import a CSV, TSV, xlsx, Markdown (Q:/A:, C: with [gaps], or headings) or apkg file into Anki, by path or as text. Creates the deck, skips identical notes, never overwrites; safe to repeat.',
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
    dry_run: z.boolean().optional(),
  },
  output: reportShape,
});

@Tool(tool)
export class ImportNotesTool {
  constructor(private readonly importer: Importer) {}

  run(input: Input<typeof tool>, call: ToolCall): Promise<Output<typeof tool>> {
    const { path, text, tags, deck_name: deckName, model_name: modelName, dry_run: dryRun } = input;
    return this.importer.import({ path, text, tags, deckName, modelName, dryRun }, paceOf(call));
  }
}
