import type { CallToolResult } from '@modelcontextprotocol/client';
import { App, applyHostStyleVariables, type McpUiHostContext } from '@modelcontextprotocol/ext-apps';
import type { Scope } from '../../src/features/views/protocol';
import { type Host, type HostEvents, textOf } from './host';

const INLINE_HEIGHT = 520;

/** The view as an MCP App. */
export class ChatHost implements Host {
  say?: Host['say'];
  private readonly app = new App(
    { name: 'ankimcp-study', version: VERSION },
    { availableDisplayModes: ['inline', 'fullscreen'] },
  );

  async start(events: HostEvents): Promise<void> {
    let input: Partial<Scope> = {};
    this.app.addEventListener('toolinput', (call) => (input = call.arguments ?? {}));
    this.app.addEventListener('toolcancelled', () => events.open());
    this.app.addEventListener('toolresult', (result) => {
      const { source, practice } = (result.structuredContent ?? {}) as Partial<Scope>;
      if (!source) return events.open(undefined, result.isError ? textOf(result) : undefined);
      events.open({
        source,
        deck_name: asText(input.deck_name),
        query: asText(input.query),
        q: asText(input.q),
        practice,
      });
    });
    const follow = (): void => this.follow(this.app.getHostContext() ?? {}, events);
    this.app.addEventListener('hostcontextchanged', follow);

    await this.app.connect();
    if (this.app.getHostCapabilities()?.message) this.say = (text) => this.sendMessage(text);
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
    const { isError } = await this.app.sendMessage({ role: 'user', content: [{ type: 'text', text }] });
    if (isError) throw new Error('The chat did not take the message. Ask there in your own words.');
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
