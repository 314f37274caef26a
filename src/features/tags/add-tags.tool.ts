import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Input, nonBlank, type Output, quote, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { splitTags } from './tag-names';
import { notes, tagEditResult } from './tag-schemas';
import { TagsService } from './tags.service';

const tool = defineTool({
  name: 'addTags',
  title: 'Add tags',
  description: 'Add space-separated tags to notes. Nest with parent::child.',
  effect: 'add',
  idempotent: true,
  input: { notes, tags: nonBlank },
  output: { ...tagEditResult, tagsAdded: z.array(z.string()), ...recorded },
});

@Tool(tool)
export class AddTagsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly tags: TagsService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const tags = splitTags(input.tags).join(' ');
    const plan = { summary: `Added the tags ${quote(tags)}`, touches: { notes: input.notes } };
    return this.journal.record(plan, async () => {
      const edit = await this.tags.edit(input.notes, (notes) => this.anki.call('addTags', { notes, tags }));
      return { ...edit, tagsAdded: edit.gained };
    });
  }
}
