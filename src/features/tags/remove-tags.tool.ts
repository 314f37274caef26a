import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Input, nonBlank, type Output, quote, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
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
  output: { ...tagEditResult, tagsRemoved: z.array(z.string()), ...recorded },
});

@Tool(tool)
export class RemoveTagsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly tags: TagsService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const tags = splitTags(input.tags).join(' ');
    const plan = { summary: `Removed the tags ${quote(tags)}`, touches: { notes: input.notes } };
    return this.journal.record(plan, async () => {
      const edit = await this.tags.edit(input.notes, (notes) =>
        this.anki.call('removeTags', { notes, tags }),
      );
      return { ...edit, tagsRemoved: edit.lost };
    });
  }
}
