import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Output, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'clearUnusedTags',
  title: 'Clear unused tags',
  description: 'Drop the tags that no note has from the tag list.',
  effect: 'delete',
  unrecorded: 'It changes no note, and a tag is listed again as soon as a note has it.',
  idempotent: true,
  input: {},
  output: { success, removedCount: z.number() },
});

@Tool(tool)
export class ClearUnusedTagsTool {
  constructor(private readonly anki: AnkiClient) {}

  async run(): Promise<Output<typeof tool>> {
    const [before, , after] = await Promise.all([
      this.anki.call('getTags'),
      this.anki.call('clearUnusedTags'),
      this.anki.call('getTags'),
    ]);
    return { removedCount: before.length - after.length };
  }
}
