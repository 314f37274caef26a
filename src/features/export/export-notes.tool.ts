import { z } from 'zod';
import { defineTool, type Input, type Output, Tool } from '../../toolkit';
import { Exporter } from './exporter.service';

const tool = defineTool({
  name: 'export_notes',
  title: 'Export notes',
  description:
    'Save the notes matching an Anki search to a new file. Only apkg includes media and review history.',
  effect: 'read',
  idempotent: false,
  input: { query: z.string(), format: z.enum(['apkg', 'csv', 'markdown']) },
  output: { path: z.string(), count: z.number() },
});

@Tool(tool)
export class ExportNotesTool {
  constructor(private readonly exporter: Exporter) {}

  run({ query, format }: Input<typeof tool>): Promise<Output<typeof tool>> {
    return this.exporter.export(query, format);
  }
}
