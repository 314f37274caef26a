import type { CallToolResult } from '@modelcontextprotocol/client';
import { App, applyHostStyleVariables, type McpUiHostContext } from '@modelcontextprotocol/ext-apps';
import { appearance } from '../app/appearance';
import type { Appearance, Host } from './host';

const INLINE_HEIGHT = 520;
export const RESULT_PATIENCE_MS = 3000;
/** Longer, as the model may still be writing the call. */
export const INPUT_PATIENCE_MS = 15_000;

/** A page's link to the chat that shows it as an MCP App. */
export class ChatApp {
  /** VS Code takes messages without saying so. So it is tried, and withdrawn if the host knows no such thing. */
  say?: Host['say'] = (text) => this.sendMessage(text);
  readonly app = new App(
    { name: 'ankimcp-study', version: VERSION },
    { availableDisplayModes: ['inline', 'fullscreen'] },
  );

  /** Call it once the page's own listeners are on `app`. */
  async connect(): Promise<void> {
    const follow = (): void => void (appearance.value = this.follow(this.app.getHostContext() ?? {}));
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

  private follow(context: McpUiHostContext): Appearance {
    const { style } = document.documentElement;
    if (context.styles?.variables) applyHostStyleVariables(context.styles.variables);
    style.setProperty('--height', heightFor(context));
    const { top = 0, right = 0, bottom = 0, left = 0 } = context.safeAreaInsets ?? {};
    style.setProperty('--insets', `${top}px ${right}px ${bottom}px ${left}px`);

    const canGrow = context.availableDisplayModes?.includes('fullscreen');
    return {
      dark: context.theme ? context.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches,
      fullscreen: canGrow ? context.displayMode === 'fullscreen' : undefined,
    };
  }
}

/** One height for every card, so that the buttons stay under the pointer. */
function heightFor({ displayMode, containerDimensions: room }: McpUiHostContext): string {
  if (displayMode === 'fullscreen' || (room && 'height' in room)) return '100dvh';
  return `${Math.min(INLINE_HEIGHT, room?.maxHeight ?? INLINE_HEIGHT)}px`;
}
