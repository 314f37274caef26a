import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineWrite, type Input, nonBlank, type PlanOf, quote, Tool } from '../../toolkit';
import { planTagEdit, tagEditResult, taggedNotes } from './tag-edit';
import { isWithinTags, splitTags } from './tag-names';

const tool = defineWrite({
  name: 'removeTags',
  title: 'Remove tags',
  description: 'Remove space-separated tags from notes. Their child tags may go too.',
  effect: 'change',
  idempotent: true,
  input: { notes: taggedNotes, tags: nonBlank },
  output: { ...tagEditResult, tagsRemoved: z.array(z.string()) },
});

@Tool(tool)
export class RemoveTagsTool {
  constructor(private readonly anki: AnkiClient) {}

  plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const tags = splitTags(input.tags);
    return planTagEdit(this.anki, input.notes, {
      summary: `Removed the tags ${quote(tags.join(' '))} from`,
      predict: (old) => old.filter((tag) => !isWithinTags(tag, tags)),
      write: (notes) => this.anki.call('removeTags', { notes, tags: tags.join(' ') }),
      report: (_, tagsRemoved) => ({ tagsRemoved }),
    });
  }
}
