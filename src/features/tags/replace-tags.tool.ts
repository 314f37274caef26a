import { z } from 'zod';
import { AnkiClient, sameName } from '../../anki';
import { defineWrite, type Input, nonBlank, type PlanOf, prose, quote, Tool } from '../../toolkit';
import { planTagEdit, tagEditResult, taggedNotes } from './tag-edit';
import { cleanTags } from './tag-names';

const tool = defineWrite({
  name: 'replaceTags',
  title: 'Replace a tag',
  description: 'Replace one whole tag with another on these notes.',
  effect: 'change',
  idempotent: true,
  input: { notes: taggedNotes, tagToReplace: nonBlank, replaceWithTag: nonBlank },
  output: {
    ...tagEditResult,
    tagToReplace: z.string(),
    replaceWithTag: z.string(),
    message: prose,
  },
});

@Tool(tool)
export class ReplaceTagsTool {
  constructor(private readonly anki: AnkiClient) {}

  plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const { tags, message } = cleanTags([input.tagToReplace, input.replaceWithTag]);
    // Two spellings of one tag come back as one.
    const [from = '', to = from] = tags;
    return planTagEdit(this.anki, input.notes, {
      summary: `Replaced the tag ${quote(from)} with ${quote(to)} on`,
      predict: (old) => old.map((tag) => (sameName(tag, from) ? to : tag)),
      write: (notes) => this.anki.call('replaceTags', { notes, tag_to_replace: from, replace_with_tag: to }),
      report: ([replaceWithTag = to]) => ({ tagToReplace: from, replaceWithTag, message }),
    });
  }
}
