import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { defineTool, type Input, nonBlank, type Output, prose, quote, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { cleanTags } from './tag-names';
import { notes, tagEditResult } from './tag-schemas';
import { TagsService } from './tags.service';

const tool = defineTool({
  name: 'replaceTags',
  title: 'Replace a tag',
  description: 'Replace one whole tag with another on these notes.',
  effect: 'change',
  idempotent: true,
  input: { notes, tagToReplace: nonBlank, replaceWithTag: nonBlank },
  output: {
    ...tagEditResult,
    tagToReplace: z.string(),
    replaceWithTag: z.string(),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class ReplaceTagsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly tags: TagsService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { tags, message } = cleanTags([input.tagToReplace, input.replaceWithTag]);
    // Two spellings of one tag come back as one.
    const [from = '', to = from] = tags;
    const plan = {
      summary: `Replaced the tag ${quote(from)} with ${quote(to)}`,
      touches: { notes: input.notes },
    };
    return this.journal.record(plan, async () => {
      const edit = await this.tags.edit(input.notes, (notes) =>
        this.anki.call('replaceTags', { notes, tag_to_replace: from, replace_with_tag: to }),
      );
      return { ...edit, tagToReplace: from, replaceWithTag: edit.gained[0] ?? to, message };
    });
  }
}
