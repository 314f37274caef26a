import { z } from 'zod';
import { Collection } from '../../collection';
import {
  defineTool,
  type Input,
  offset,
  type Pace,
  type PageOf,
  type Pager,
  prose,
  success,
  Tool,
} from '../../toolkit';

const PAGE_SIZE = 500;

const tool = defineTool({
  name: 'getTags',
  title: 'List tags',
  description: 'List tags, or those containing pattern. Reuse them when tagging.',
  effect: 'read',
  input: { pattern: z.string().optional(), offset },
  output: {
    success,
    tags: z.array(z.string()),
    total: z.number(),
    filtered: z.boolean().optional(),
    totalUnfiltered: z.number().optional(),
    message: prose,
  },
});

@Tool(tool)
export class GetTagsTool {
  constructor(private readonly collection: Collection) {}

  async run({ pattern = '' }: Input<typeof tool>, _pace: Pace, pager: Pager): Promise<PageOf<typeof tool>> {
    const all = await this.collection.call('getTags');
    const matching = all.filter((tag) => tag.toLowerCase().includes(pattern.normalize().toLowerCase()));
    return pager.list(matching, PAGE_SIZE, (tags, message) => ({
      tags,
      total: matching.length,
      message,
      ...(pattern && { filtered: true, totalUnfiltered: all.length }),
    }));
  }
}
