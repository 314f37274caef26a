import { join } from 'node:path';
import { buildSync } from 'esbuild';
import type { Browser, FrameLocator, Page } from 'playwright-core';
import type { TestClient } from './client';
import { serveOnLoopback } from './files';

/** What the MCP Apps specification has a host impose on a resource that declares no domains. */
const HOST_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'; frame-src 'none'; base-uri 'self'";

const CHAT_PAGE = `<!doctype html><body style="margin:0">
<iframe sandbox="allow-scripts" style="display:block;width:100%;border:0"></iframe>`;

export interface ChatOptions {
  theme?: 'light' | 'dark';
  width?: number;
  /** False for a host that imposes no policy, which leaves the view's own. */
  policy?: boolean;
  /** The tool whose view is shown. */
  tool?: string;
  /** Lets a test move the page's time on with `page.clock`. */
  fakeClock?: boolean;
  /** What the view gets of the result that opens it. By default only its content, as from Claude Desktop. */
  handsOn?: (result: any) => unknown;
  /** Whether the host takes messages for the chat. VS Code does, and does not declare it. */
  messages?: 'declared' | 'undeclared' | 'refused';
}

export type Chat = Awaited<ReturnType<typeof studyInChat>>;

/** Calls `study` and shows its resource in Chromium, as a host of MCP Apps would. `npm run build` must have run. */
export async function studyInChat(
  browser: Browser,
  server: TestClient,
  input: object,
  { theme = 'light', width = 720, policy = true, fakeClock, tool = 'study', ...habits }: ChatOptions = {},
) {
  const { handsOn = (result) => ({ ...result, structuredContent: undefined }), messages = 'declared' } =
    habits;
  const { ui } = server.tools.find(({ name }) => name === tool)!._meta as any;
  const [resource] = (await server.client.readResource({ uri: ui.resourceUri })).contents as any[];
  const site = await serveOnLoopback(({ url }, response) => {
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (url === '/app' && policy) response.setHeader('content-security-policy', HOST_POLICY);
    response.end(url === '/app' ? resource.text : CHAT_PAGE);
  });

  const page = await browser.newPage({ viewport: { width, height: 520 } });
  if (fakeClock) await page.clock.install();
  const result = await server.raw(tool, input);
  const load = async () => {
    await page.goto(site.url);
    await page.addScriptTag({ content: hostScript() });
    await page.evaluate((app) => (globalThis as any).showApp(app), {
      hostContext: { theme },
      input,
      result: handsOn(result),
      messages,
    });
  };
  const chat = {
    ...partsOf(page, page.frameLocator('iframe')),
    result,
    /** What the view has sent to the model. */
    messages: [] as string[],
    contexts: [] as string[],
    /** What the view has asked of the server, less what its shell asks on every page. */
    requests: [] as any[],
    /** Replace it to delay or lose a call. */
    relay: (_request: any, send: () => Promise<any>) => send(),
    /** The view hands over its state twice a second. */
    reload: () => page.waitForTimeout(700).then(load),
    close: () => page.close().then(site.stop),
  };
  await page.exposeFunction('callTool', ({ name, arguments: args }: any) => {
    if (['keep', 'decks'].includes(args.request?.action)) return server.raw(name, args);
    chat.requests.push(args.request);
    return chat.relay(args.request, () => server.raw(name, args));
  });
  await page.exposeFunction('toModel', (list: 'messages' | 'contexts', { content }: any) => {
    chat[list].push(content[0].text);
    return {};
  });
  await load();
  return chat;
}

/** The view's parts, in a chat's frame or in a tab of its own. */
export function partsOf(page: Page, view: Page | FrameLocator) {
  page.setDefaultTimeout(30_000);
  const card = view.frameLocator('iframe');
  const idle = () => view.locator('main[aria-busy=false]').waitFor();
  const button = (name: string | RegExp) => view.getByRole('button', { name });
  return {
    page,
    view,
    card,
    button,
    /** Waits until the card shows this text. */
    shows: (text: string | RegExp) => card.getByText(text).first().waitFor(),
    async click(name: string | RegExp) {
      await button(name).click();
      await idle();
    },
    /** Opens one of the app's pages by its tab. */
    async open(tab: string) {
      await view.getByRole('navigation').getByRole('link', { name: tab }).click();
      await idle();
    },
    async press(key: string) {
      await page.keyboard.press(key);
      await idle();
    },
  };
}

let script: string | undefined;

function hostScript() {
  const entryPoints = [join(__dirname, 'chat-page.mjs')];
  return (script ??= buildSync({ entryPoints, bundle: true, minify: true, write: false }).outputFiles[0]!
    .text);
}
