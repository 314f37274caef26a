import type { CallToolResult } from '@modelcontextprotocol/client';
import { App, applyHostStyleVariables, type McpUiHostContext } from '@modelcontextprotocol/ext-apps';
import type { Scope } from '../../src/features/views/protocol';
import { type Host, type HostEvents, textOf } from './host';
import { dataOf } from './opening';

const INLINE_HEIGHT = 520;
const OPENING_TOOL = 'study';
const RESULT_PATIENCE_MS = 3000;
/** Longer, as the model may still be writing the call. */
const INPUT_PATIENCE_MS = 15_000;

/** The view as an MCP App. */
export class ChatHost implements Host {
  /** VS Code takes messages without saying so. So it is tried, and withdrawn if the host knows no such thing. */
  say?: Host['say'] = (text) => this.sendMessage(text);
  private readonly app = new App(
    { name: 'ankimcp-study', version: VERSION },
    { availableDisplayModes: ['inline', 'fullscreen'] },
  );

  async start(events: HostEvents): Promise<void> {
    let input: Partial<Scope> = {};
    let hasOpened = false;
    const open = (result?: CallToolResult): void => {
      hasOpened = true;
      const { source, practice } = result ? dataOf<Scope>(result) : {};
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
      result.isError || dataOf<Scope>(result).source ? open(result) : askAgain(),
    );
    waitForResult(INPUT_PATIENCE_MS);
    const follow = (): void => this.follow(this.app.getHostContext() ?? {}, events);
    this.app.addEventListener('hostcontextchanged', follow);

    await this.app.connect();
    follow();
  }

  callTool(name: string, args: Record<string, unknown>): Promise<CallToolResult> {
    return this.app.callServerTool({ name, arguments: args });
  }

  inform(text: string): Promise<unknown> {
    return this.app.updateModelContext({ content: [{ type: 'text', text }] });
  }

  async setFullscreen(fullscreen: boolean): Promise<void> {
    await this.app.requestDisplayMode({ mode: fullscreen ? 'fullscreen' : 'inline' });
  }

  private async sendMessage(text: string): Promise<void> {
    const { isError } = await this.app
      .sendMessage({ role: 'user', content: [{ type: 'text', text }] })
      .catch(() => ({ isError: true }));
    if (!isError) return;
    if (!this.app.getHostCapabilities()?.message) this.say = undefined;
    throw new Error('The chat did not take the message. Ask there in your own words.');
  }

  private follow(context: McpUiHostContext, events: HostEvents): void {
    const { style } = document.documentElement;
    if (context.styles?.variables) applyHostStyleVariables(context.styles.variables);
    style.setProperty('--height', heightFor(context));
    const { top = 0, right = 0, bottom = 0, left = 0 } = context.safeAreaInsets ?? {};
    style.setProperty('--insets', `${top}px ${right}px ${bottom}px ${left}px`);

    const canGrow = context.availableDisplayModes?.includes('fullscreen');
    events.appearance({
      dark: context.theme ? context.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches,
      fullscreen: canGrow ? context.displayMode === 'fullscreen' : undefined,
    });
  }
}

/** One height for every card, so that the buttons stay under the pointer. */
function heightFor({ displayMode, containerDimensions: room }: McpUiHostContext): string {
  if (displayMode === 'fullscreen' || (room && 'height' in room)) return '100dvh';
  return `${Math.min(INLINE_HEIGHT, room?.maxHeight ?? INLINE_HEIGHT)}px`;
}

/** The host passes on arguments as the model wrote them, which may be as null or as a number. */
function asText(value: string | number | null | undefined): string | undefined {
  return value?.toString();
}
