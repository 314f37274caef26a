import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineTool, type Output, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'guiShowAnswer',
  title: "Show the answer in Anki's reviewer",
  description: "Show the answer in Anki's own review window.",
  effect: 'screen',
  input: {},
  output: { success, inReview: z.boolean() },
});

@Tool(tool)
export class GuiShowAnswerTool {
  constructor(private readonly anki: AnkiClient) {}

  async run(): Promise<Output<typeof tool>> {
    return { inReview: await this.anki.call('guiShowAnswer') };
  }
}
