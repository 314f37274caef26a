import { z } from 'zod';
import { AnkiClient, requireNote } from '../../anki';
import { defineTool, id, type Input, type Output, prose, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'guiEditNote',
  title: "Open a note in Anki's editor",
  description: 'Open a note in Anki for the user to edit by hand.',
  effect: 'change',
  unrecorded: "It only opens the editor. Any edit is the user's own.",
  input: { note: id },
  output: { success, noteId: z.number(), message: prose },
});

@Tool(tool)
export class GuiEditNoteTool {
  constructor(private readonly anki: AnkiClient) {}

  async run({ note }: Input<typeof tool>): Promise<Output<typeof tool>> {
    await requireNote(this.anki, note);
    const isInBrowser = (await this.anki.call('guiEditNote', { note })) === 'browser';
    const message = "It is open in Anki's Browser, since this add-on's own editor does not work.";
    return { noteId: note, message: isInBrowser ? message : undefined };
  }
}
