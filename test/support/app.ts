import { readFileSync } from 'node:fs';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import type { Environment } from '../../src/config/settings';
import { startAnki, type Target, target, type TestAnki } from './anki';
import { launchBrowser } from './browser';
import { partsOf } from './chat';
import { overHttp } from './process';

export const WIDE = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true };

/** `npm run test:addon` runs these tests on desktop Anki. */
const anki = target === 'addon' ? target : 'engine';

type Served = Awaited<ReturnType<typeof overHttp>>;

/** A server over HTTP on one collection, and the app in tabs that are closed after each test. */
export function useApp(target: Target = anki) {
  let browser: Browser;
  const stops: (() => unknown)[] = [];
  const app = {
    anki: undefined as unknown as TestAnki,
    server: undefined as unknown as Served,
    /** Another server on the same collection. */
    async serve(env: Environment) {
      const server = await overHttp({ env: { ...app.anki.env, ...env } });
      stops.push(server.stop);
      return server;
    },
    async open(address: string, options: BrowserContextOptions = WIDE, server?: Served) {
      const page = await browser.newPage(options);
      stops.push(() => page.close());
      await page.goto(`${(server ?? app.server).origin}/study#${address}`);
      const idle = () => page.locator('main[aria-busy=false]').waitFor();
      return {
        ...partsOf(page, page),
        idle,
        says: (text: string | RegExp) => page.getByText(text).first().waitFor(),
      };
    },
  };
  beforeAll(async () => {
    [browser, app.anki] = await Promise.all([launchBrowser(), startAnki({ target })]);
    app.server = await overHttp({ env: app.anki.env });
  });
  afterEach(async () => {
    for (const stop of stops.splice(0).reverse()) await stop();
  });
  afterAll(async () => {
    await browser?.close();
    await app.server?.stop();
    await app.anki?.stop();
  });
  return app;
}

/** Runs the same tests on Anki and on the store. */
export function onBothCollections(tests: (app: ReturnType<typeof useApp>) => void) {
  describe('on Anki', () => tests(useApp(anki)));
  if (anki === 'engine') describe('on the store', () => tests(useApp('store')));
}

/** What axe finds wrong with the page. A card's own frame is its author's matter. */
export async function violationsOf(page: Page) {
  await page.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate(() => (globalThis as any).axe.run({ iframes: false }));
  return violations.flatMap(({ id, nodes }: any) =>
    nodes.map(({ html }: any) => `${id}: ${html.slice(0, 160)}`),
  );
}
