import { z } from 'zod';
import { Collection, whyNoMatch } from '../../collection';
import { defineTool, nonBlank, offset, page, prose, success, Tool } from '../../toolkit';
import type { Input, Output } from '../../toolkit';

const MAX_PAGE_IDS = 100_000;

const tool = defineTool({
  name: 'findNotes',
  title: 'Find notes',
  description:
    'Find note ids with an Anki search, such as "deck:My Deck" (quotes included), tag:verbs, front:*cat*, added:7, -is:new. Read them with notesInfo.',
  effect: 'read',
  input: { query: nonBlank, limit: z.int().positive().default(500), offset },
  output: { success, noteIds: z.array(z.number()), count: z.number(), query: z.string(), message: prose },
});

@Tool(tool)
export class FindNotesTool {
  constructor(private readonly collection: Collection) {}

  async run({ query, limit, offset }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const found = await this.collection.call('findNotes', { query });
    // Anki promises no order, and pages need one.
    found.sort((a, b) => a - b);
    const { items, message } = page(found, Math.min(limit, MAX_PAGE_IDS), offset);
    const why = found.length === 0 ? await whyNoMatch(this.collection, query) : undefined;
    return { noteIds: items, count: found.length, query, message: why ?? message };
  }
}
