import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineWrite, type Input, nonBlank, type PlanOf, quote, Tool } from '../../toolkit';
import { planTagEdit, tagEditResult, taggedNotes } from './tag-edit';
import { splitTags } from './tag-names';

const tool = defineWrite({
  name: 'addTags',
  title: 'Add tags',
  description: 'Add space-separated tags to notes. Nest with parent::child.',
  effect: 'add',
  idempotent: true,
  input: { notes: taggedNotes, tags: nonBlank },
  output: { ...tagEditResult, tagsAdded: z.array(z.string()) },
});

@Tool(tool)
export class AddTagsTool {
  constructor(private readonly anki: AnkiClient) {}

  plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const tags = splitTags(input.tags);
    return planTagEdit(this.anki, input.notes, {
      summary: `Added the tags ${quote(tags.join(' '))} to`,
      predict: (old) => [...old, ...tags],
      write: (notes) => this.anki.call('addTags', { notes, tags: tags.join(' ') }),
      report: (tagsAdded) => ({ tagsAdded }),
    });
  }
}
