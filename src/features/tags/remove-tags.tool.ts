import { z } from 'zod';
import { AnkiClient } from '../../anki/anki-client';
import { defineTool, type Input, nonBlank, type Output, Tool } from '../../toolkit';
import { splitTags } from './tag-names';
import { notes, tagEditResult } from './tag-schemas';
import { TagsService } from './tags.service';

const tool = defineTool({
  name: 'removeTags',
  title: 'Remove tags',
  description: 'Remove space-separated tags from notes. Their child tags may go too.',
  effect: 'change',
  idempotent: true,
  input: { notes, tags: nonBlank },
  output: { ...tagEditResult, tagsRemoved: z.array(z.string()) },
});

@Tool(tool)
export class RemoveTagsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly tags: TagsService,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const tags = splitTags(input.tags).join(' ');
    const edit = await this.tags.edit(input.notes, (notes) => this.anki.call('removeTags', { notes, tags }));
    return { ...edit, tagsRemoved: edit.lost };
  }
}
