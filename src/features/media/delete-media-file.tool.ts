import { z } from 'zod';
import { AnkiClient } from '../../anki/anki-client';
import { defineTool, type Input, type Output, prose, success, Tool } from '../../toolkit';
import { MediaService } from './media.service';

const tool = defineTool({
  name: 'deleteMediaFile',
  title: 'Delete a media file',
  description: 'Delete a media file, even if notes use it. Ask the user first.',
  effect: 'delete',
  idempotent: true,
  input: { filename: z.string() },
  output: { success, filename: z.string(), deleted: z.boolean(), message: prose },
});

@Tool(tool)
export class DeleteMediaFileTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly media: MediaService,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const filename = await this.media.find(input.filename);
    if (filename === undefined) return { ...input, deleted: false, message: 'There is no such file.' };
    await this.anki.call('deleteMediaFile', { filename });
    return { filename, deleted: true };
  }
}
