import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineTool, type Output, prose, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'guiUndo',
  title: "Undo Anki's last step",
  description:
    "Press Anki's own Undo, which reverts its latest step, whoever made it. Use it for a wrong rating.",
  effect: 'change',
  unrecorded: 'Anki does not say what it will undo. Its own Redo reverses this.',
  input: {},
  output: { success, undone: z.boolean(), message: prose },
});

@Tool(tool)
export class GuiUndoTool {
  constructor(private readonly anki: AnkiClient) {}

  async run(): Promise<Output<typeof tool>> {
    const undone = await this.anki.call('guiUndo');
    const unsure =
      'Anki does not say what it undid, or whether there was anything to undo. Check the result.';
    return { undone, message: undone ? unsure : 'There was nothing to undo.' };
  }
}
