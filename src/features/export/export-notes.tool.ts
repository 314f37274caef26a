import { z } from 'zod';
import { homeFolder } from '../../config/home';
import { Settings } from '../../config/settings';
import { chooseSource, defineTool, type Input, type Output, prose, source, Tool } from '../../toolkit';
import { Exporter } from './exporter.service';
import { withoutProgress } from './files';
import { StoreExporter } from './store-exporter.service';

export const EXPORT_TOOLSETS = ['transfer', 'anki', 'store'] as const;

const tool = defineTool({
  name: 'export_notes',
  title: 'Export notes',
  description:
    'Save the notes matching an Anki search (in the store: text, or "" for all) to a new file. Only apkg includes media and, unless history is false, progress.',
  effect: 'read',
  idempotent: false,
  input: {
    query: z.string(),
    format: z.enum(['apkg', 'csv', 'markdown']),
    source,
    history: z.boolean().optional(),
  },
  output: { path: z.string(), count: z.number(), message: prose },
});

@Tool(tool)
export class ExportNotesTool {
  constructor(
    private readonly anki: Exporter,
    private readonly store: StoreExporter,
    private readonly settings: Settings,
  ) {}

  async run({ query, format, source, history }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const exporter = this[chooseSource(source, EXPORT_TOOLSETS, this.settings)];
    const exported = await exporter.export(query, format, await homeFolder(this.settings, 'exports'));
    return format === 'apkg' && history === false ? withoutProgress(exported) : exported;
  }
}
