import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Scope } from '../../src/features/views/protocol';
import { ChatApp, INPUT_PATIENCE_MS, RESULT_PATIENCE_MS } from './chat-app';
import { type Host, type HostEvents, textOf } from './host';
import { dataOf } from './opening';

const OPENING_TOOL = 'study';

type Opening = Scope & { page: string };

const isOpening = ({ source, page }: Partial<Opening>): boolean => Boolean(source ?? page);

/** The study view as an MCP App. */
export class ChatHost extends ChatApp implements Host {
  async start(events: HostEvents): Promise<void> {
    let input: Partial<Scope> = {};
    let hasOpened = false;
    const open = (result?: CallToolResult): void => {
      hasOpened = true;
      const { source, practice, page } = result ? dataOf<Opening>(result) : {};
      if (page) return events.openPage(page);
      if (!source) return events.open(undefined, result?.isError ? textOf(result) : undefined);
      events.open({
        source,
        deck_name: asText(input.deck_name),
        query: asText(input.query),
        q: asText(input.q),
        practice,
      });
    };
    // The opening tool only reads, so when a host loses its result the view can call it again.
    const askAgain = (): void => {
      if (!hasOpened) this.callTool(OPENING_TOOL, input).then(open, () => open());
    };
    let patience: ReturnType<typeof setTimeout> | undefined;
    const waitForResult = (ms: number): void => {
      clearTimeout(patience);
      patience = setTimeout(askAgain, ms);
    };
    this.app.addEventListener('toolinputpartial', () => waitForResult(INPUT_PATIENCE_MS));
    this.app.addEventListener('toolinput', (call) => {
      input = call.arguments ?? {};
      waitForResult(RESULT_PATIENCE_MS);
    });
    this.app.addEventListener('toolcancelled', () => open());
    this.app.addEventListener('toolresult', (result) =>
      result.isError || isOpening(dataOf(result)) ? open(result) : askAgain(),
    );
    waitForResult(INPUT_PATIENCE_MS);
    await this.connect((appearance) => events.appearance(appearance));
  }
}

/** The host passes on arguments as the model wrote them, which may be as null or as a number. */
function asText(value: string | number | null | undefined): string | undefined {
  return value?.toString();
}
