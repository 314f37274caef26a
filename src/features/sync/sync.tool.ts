import { z } from 'zod';
import { defineTool, type Input, type Output, prose, success, Tool } from '../../toolkit';
import { SyncService } from './sync.service';

const tool = defineTool({
  name: 'sync',
  title: 'Sync',
  description: "Sync with the user's other devices. Call it before and after studying.",
  effect: 'study',
  unrecorded: 'It passes on changes made elsewhere. With --collection, a one-way sync makes a backup first.',
  idempotent: true,
  openWorld: true,
  input: {
    direction: z
      .enum(['upload', 'download'])
      .optional()
      .describe('Overwrites one side. Only when sync asked for it and the user chose.'),
  },
  output: { success, timestamp: z.string(), message: prose, backups: z.array(z.string()).optional() },
});

@Tool(tool)
export class SyncTool {
  constructor(private readonly syncing: SyncService) {}

  async run({ direction }: Input<typeof tool>): Promise<Output<typeof tool>> {
    return { ...(await this.syncing.sync(direction)), timestamp: new Date().toISOString() };
  }
}
