import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineTool, type Input, offset, type Output, page, prose, success, Tool } from '../../toolkit';

const PAGE_SIZE = 500;

const tool = defineTool({
  name: 'guiSelectedNotes',
  title: "Get the notes selected in Anki's Browser",
  description: "Get the ids of the notes that the user selected in Anki's Browser.",
  effect: 'read',
  input: { offset },
  output: { success, noteIds: z.array(z.number()), noteCount: z.number(), message: prose },
});

@Tool(tool)
export class GuiSelectedNotesTool {
  constructor(private readonly anki: AnkiClient) {}

  async run({ offset }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const notes = await this.anki.call('guiSelectedNotes');
    const { items, message } = page(notes, PAGE_SIZE, offset);
    const none = notes.length === 0 ? 'Nothing is selected, or the Browser is closed.' : undefined;
    return { noteIds: items, noteCount: notes.length, message: none ?? message };
  }
}
