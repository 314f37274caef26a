import { union } from 'es-toolkit';
import { z } from 'zod';
import { AnkiClient, sameName } from '../../anki';
import { defineWrite, ids, nonBlank, prose, quote, success, Tool } from '../../toolkit';
import type { Input, PlanOf } from '../../toolkit';
import { planTagEdit } from './tag-edit';
import { cleanTags, isWithinTags, splitTags } from './tag-names';

const notes = ids(1000);

const tagEditResult = { success, notesAffected: z.number(), notFound: z.array(z.number()).optional() };

const addTags = defineWrite({
  name: 'addTags',
  title: 'Add tags',
  description: 'Add space-separated tags to notes. Nest with parent::child.',
  effect: 'add',
  idempotent: true,
  input: { notes, tags: nonBlank },
  output: { ...tagEditResult, tagsAdded: z.array(z.string()) },
});

@Tool(addTags)
export class AddTagsTool {
  constructor(private readonly anki: AnkiClient) {}

  plan(input: Input<typeof addTags>): Promise<PlanOf<typeof addTags>> {
    const tags = splitTags(input.tags);
    return planTagEdit(this.anki, input.notes, {
      summary: `Added the tags ${quote(tags.join(' '))} to`,
      predict: (old) => [...old, ...tags],
      write: (notes) => this.anki.call('addTags', { notes, tags: tags.join(' ') }),
      report: (tagsAdded) => ({ tagsAdded }),
    });
  }
}

const removeTags = defineWrite({
  name: 'removeTags',
  title: 'Remove tags',
  description: 'Remove space-separated tags from notes. Their child tags go too.',
  effect: 'change',
  idempotent: true,
  input: { notes, tags: nonBlank },
  output: { ...tagEditResult, tagsRemoved: z.array(z.string()) },
});

@Tool(removeTags)
export class RemoveTagsTool {
  constructor(private readonly anki: AnkiClient) {}

  plan(input: Input<typeof removeTags>): Promise<PlanOf<typeof removeTags>> {
    const tags = splitTags(input.tags);
    return planTagEdit(this.anki, input.notes, {
      summary: `Removed the tags ${quote(tags.join(' '))} from`,
      predict: (old) => old.filter((tag) => !isWithinTags(tag, tags)),
      // Not every link takes a tag's children with it.
      write: (notes, present) =>
        this.anki.call('removeTags', {
          notes,
          tags: union(
            tags,
            present.filter((tag) => isWithinTags(tag, tags)),
          ).join(' '),
        }),
      report: (_, tagsRemoved) => ({ tagsRemoved }),
    });
  }
}

const replaceTags = defineWrite({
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
  },
});

@Tool(replaceTags)
export class ReplaceTagsTool {
  constructor(private readonly anki: AnkiClient) {}

  plan(input: Input<typeof replaceTags>): Promise<PlanOf<typeof replaceTags>> {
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
