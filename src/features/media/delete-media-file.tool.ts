import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Input, type Output, prose, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { MediaService } from './media.service';

const tool = defineTool({
  name: 'deleteMediaFile',
  title: 'Delete a media file',
  description: 'Delete a media file, even if notes use it. Ask the user first.',
  effect: 'delete',
  idempotent: true,
  input: { filename: z.string() },
  output: { success, filename: z.string(), deleted: z.boolean(), message: prose, ...recorded },
});

@Tool(tool)
export class DeleteMediaFileTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly media: MediaService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const filename = await this.media.find(input.filename);
    if (filename === undefined) return { ...input, deleted: false, message: 'There is no such file.' };
    const plan = { summary: `Deleted the media file ${quote(filename)}`, touches: { media: [filename] } };
    return this.journal.record(plan, async () => {
      await this.anki.call('deleteMediaFile', { filename });
      return { filename, deleted: true };
    });
  }
}
