import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import type Protocol from 'devtools-protocol';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import { lookup } from 'mime-types';
import { packagePath } from '../config/package';
import { SCREEN } from '../content/css/conditions';
import type { DevTools } from './devtools';
import { type Capture, READER, type Reader, type Region } from './protocol';

type Commands = ProtocolMapping.Commands;

/** A name that can never be a real one. Every request to it is answered here. */
const ORIGIN = 'https://card.invalid';
const PAGE = '<!doctype html><html dir="ltr"><meta charset="utf-8"><body><div id="qa" dir="auto"></div>';
const UNTIL_PARSED = `new Promise((go) => document.readyState === 'loading' ? addEventListener('DOMContentLoaded', go) : go())`;
const POLICY = [
  'sandbox allow-scripts allow-same-origin',
  "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'",
  "worker-src 'none'; frame-src 'none'; media-src 'none'; font-src 'none'",
].join('; ');

const POLL_MS = 4;
const MAX_REQUESTS = 500;
const MAX_PICTURES = 4;
const MAX_PICTURE_PIXELS = 4000;
/** In the page's own time, which passes at once. Templates put off their work by up to half a second. */
const SETTLING_STEPS_MS = [100, 400];
const MAX_EXTRA_STEPS = 6;

export type MediaLoader = (name: string) => Promise<Buffer | undefined>;

export interface Shown extends Capture {
  /** A PNG file for each of the first `regions`. */
  pictures: Buffer[];
}

/** The browser's one page, standing in for Anki's reviewer. */
export class Tab {
  private media: MediaLoader = () => Promise.resolve(undefined);
  private readonly loading = new Set<string>();
  private requests = 0;
  private expectsPage = false;

  private constructor(
    private readonly devTools: DevTools,
    private readonly sessionId: string,
    private readonly readerSource: string,
  ) {
    devTools.on('Fetch.requestPaused', (request) => void this.serve(request).catch(() => undefined));
    devTools.on('Network.requestWillBeSent', ({ requestId, request }) => {
      if (!request.url.startsWith(ORIGIN)) return;
      this.loading.add(requestId);
      if (++this.requests > MAX_REQUESTS) devTools.end(`it asks for more than ${MAX_REQUESTS} files`);
    });
    for (const event of ['Network.loadingFinished', 'Network.loadingFailed'] as const) {
      devTools.on(event, ({ requestId }) => this.loading.delete(requestId));
    }
    devTools.on('Inspector.targetCrashed', () => devTools.end('it used up its memory'));
  }

  static async open(devTools: DevTools): Promise<Tab> {
    const [{ targetId }, source] = await Promise.all([
      devTools.send('Target.createTarget', { url: 'about:blank' }),
      readFile(packagePath('dist', 'reader.js'), 'utf8'),
    ]);
    const { sessionId } = await devTools.send('Target.attachToTarget', { targetId, flatten: true });
    const tab = new Tab(devTools, sessionId, source);
    await Promise.all([
      tab.send('Page.enable'),
      tab.send('Network.enable', { maxTotalBufferSize: 0 }),
      tab.send('Fetch.enable', {}),
      tab.send('Emulation.setDeviceMetricsOverride', { ...SCREEN, deviceScaleFactor: 1, mobile: false }),
      tab.send('Emulation.setEmulatedMedia', {
        features: [{ name: 'prefers-color-scheme', value: 'light' }],
      }),
    ]);
    await tab.reset();
    return tab;
  }

  /** A fresh page, with nothing left of the last card. */
  async reset(): Promise<void> {
    this.expectsPage = true;
    // A managed browser may forbid the address, and says so in a result rather than an error.
    const { errorText } = await this.send('Page.navigate', { url: `${ORIGIN}/?${Date.now()}` });
    if (errorText) throw new Error(`it would not open a page (${errorText})`);
    await this.send('Runtime.evaluate', { expression: UNTIL_PARSED, awaitPromise: true });
    await this.send('Runtime.evaluate', { expression: this.readerSource });
    this.loading.clear();
  }

  /** Shows a side in the page as it stands, since templates keep state from the question to the answer. */
  async show(html: string, classes: string, seed: number, media: MediaLoader): Promise<Shown> {
    this.media = media;
    this.requests = 0;
    await this.call('show', html, classes, seed);
    for (const step of SETTLING_STEPS_MS) await this.advance(step);
    for (let extra = 0, seen = 0; extra < MAX_EXTRA_STEPS && seen < this.requests; extra++) {
      seen = this.requests;
      await this.advance(100);
    }

    const capture = JSON.parse(await this.call('capture')) as Capture;
    const pictures: Buffer[] = [];
    for (const region of capture.regions.slice(0, MAX_PICTURES)) pictures.push(await this.photograph(region));
    return { ...capture, pictures };
  }

  private async advance(milliseconds: number): Promise<void> {
    await this.call('advance', milliseconds);
    while (this.loading.size > 0) {
      await sleep(POLL_MS);
      this.devTools.throwIfEnded();
    }
  }

  private async photograph({ x, y, width, height }: Region): Promise<Buffer> {
    const size = { width: Math.min(width, MAX_PICTURE_PIXELS), height: Math.min(height, MAX_PICTURE_PIXELS) };
    const { data } = await this.send('Page.captureScreenshot', {
      clip: { x, y, ...size, scale: 1 },
      captureBeyondViewport: y + height > SCREEN.height || x + width > SCREEN.width,
      optimizeForSpeed: true,
    });
    return Buffer.from(data, 'base64');
  }

  private async call<M extends keyof Reader>(method: M, ...args: Parameters<Reader[M]>): Promise<string> {
    const expression = `${READER}.${method}(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
    });
    // The page throws its reasons as plain strings.
    if (exceptionDetails)
      throw new Error(result.type === 'string' ? String(result.value) : 'it broke the page');
    return String(result.value);
  }

  private async serve({
    requestId,
    request,
    resourceType,
  }: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const reply = (responseCode: number, type: string, body: Buffer): Promise<void> => {
      const headers = {
        'content-type': type,
        'content-security-policy': POLICY,
        'cache-control': 'no-store',
      };
      const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }));
      return this.send('Fetch.fulfillRequest', {
        requestId,
        responseCode,
        responseHeaders,
        body: body.toString('base64'),
      });
    };
    const { origin, pathname } = new URL(request.url);
    if (resourceType === 'Document' && this.expectsPage) {
      this.expectsPage = false;
      return reply(200, 'text/html', Buffer.from(PAGE));
    }
    // Unlike other failures, this one leaves the card on the page when a script tries to go elsewhere.
    if (origin !== ORIGIN || resourceType === 'Document') {
      return this.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    }
    const name = unescape(pathname.slice(1));
    const file = await this.media(name).catch(() => undefined);
    const type = lookup(extname(name)) || 'application/octet-stream';
    return reply(file ? 200 : 404, type, file ?? Buffer.alloc(0));
  }

  private send<M extends keyof Commands>(
    method: M,
    params?: Commands[M]['paramsType'][0],
  ): Promise<Commands[M]['returnType']> {
    return this.devTools.send(method, params, this.sessionId);
  }
}
