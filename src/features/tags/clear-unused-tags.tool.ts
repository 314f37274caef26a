import { difference } from 'es-toolkit';
import { z } from 'zod';
import { Collection, eachNoteMatching, folded, writeAndRead } from '../../collection';
import { defineWrite, type PlanOf, success, Tool } from '../../toolkit';

const tool = defineWrite({
  name: 'clearUnusedTags',
  title: 'Clear unused tags',
  description: 'Drop the tags that no note has.',
  effect: 'delete',
  unrecorded: 'It changes no note, and a tag is listed again as soon as a note has it.',
  idempotent: true,
  input: {},
  output: { success, removedCount: z.number() },
});

@Tool(tool)
export class ClearUnusedTagsTool {
  constructor(private readonly collection: Collection) {}

  async plan(): Promise<PlanOf<typeof tool>> {
    const before = await this.collection.call('getTags');
    return {
      summary: 'Cleared unused tags',
      preview: async () => {
        const used = new Set<string>();
        for await (const { tags } of eachNoteMatching(this.collection, '-tag:none'))
          for (const tag of tags) used.add(folded(tag));
        return { removedCount: before.filter((tag) => !used.has(folded(tag))).length };
      },
      apply: async () => {
        const [clearing, reading] = [
          this.collection.call('clearUnusedTags'),
          this.collection.call('getTags'),
        ];
        const after = await writeAndRead(clearing, reading, ({ length }) => length < before.length);
        return { removedCount: difference(before, after ?? (await this.collection.call('getTags'))).length };
      },
    };
  }
}
