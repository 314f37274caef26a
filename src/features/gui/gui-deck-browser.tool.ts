import { AnkiClient } from '../../anki';
import { defineTool, type Output, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'guiDeckBrowser',
  title: "Show Anki's deck list",
  description: "Show the deck list in Anki's window.",
  effect: 'screen',
  input: {},
  output: { success },
});

@Tool(tool)
export class GuiDeckBrowserTool {
  constructor(private readonly anki: AnkiClient) {}

  async run(): Promise<Output<typeof tool>> {
    await this.anki.call('guiDeckBrowser');
    return {};
  }
}
