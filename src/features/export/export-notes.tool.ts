import { z } from 'zod';
import { homeFolder } from '../../config/home';
import { Settings } from '../../config/settings';
import { chooseSource, defineTool, type Input, type Output, prose, source, Tool } from '../../toolkit';
import { Exporter } from './exporter.service';
import { StoreExporter } from './store-exporter.service';

export const EXPORT_TOOLSETS = ['transfer', 'anki', 'store'] as const;

const tool = defineTool({
  name: 'export_notes',
  title: 'Export notes',
  description:
    'Save the notes matching an Anki search (in the store: text, or "" for all) to a new file. Only apkg includes media and review history.',
  effect: 'read',
  idempotent: false,
  input: { query: z.string(), format: z.enum(['apkg', 'csv', 'markdown']), source },
  output: { path: z.string(), count: z.number(), message: prose },
});

@Tool(tool)
export class ExportNotesTool {
  constructor(
    private readonly anki: Exporter,
    private readonly store: StoreExporter,
    private readonly settings: Settings,
  ) {}

  async run({ query, format, source }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const exporter = this[chooseSource(source, EXPORT_TOOLSETS, this.settings)];
    return exporter.export(query, format, await homeFolder(this.settings, 'exports'));
  }
}
