import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { collectionActions, type Engine, type Handler, refuse, windowActions } from './addon-actions';
import { quirks } from './addon-quirks';
import { checkNovemberParams } from './rewrite-quirks';
import type { Addon, Envelope, Params } from './types';
import { Windows } from './windows';

export interface FrontRequest {
  /** With the items of a `multi` in its place. For API v1, the method. */
  actions: string[];
  body: any;
  bytesIn: number;
  bytesOut: number;
}

/** A result, or a function of the parameters that returns one or throws the error. */
type Stub = Handler | object | string | number | boolean | null;

const withoutProfile = ['version', 'apiReflect', 'requestPermission', 'multi'];
const duringSync = [...withoutProfile, 'getProfiles', 'getActiveProfile'];
const MAX_BODY_MIB = { old: Infinity, oct: 16, nov: 128 };

const actionsOf = (body: any): string[] =>
  body.action === 'multi' ? body.params.actions.flatMap(actionsOf) : [body.action ?? body.method];

const noFaults = () => ({
  dropReplyTo: [] as string[],
  delays: new Map<string | undefined, number>(),
  omitted: [] as { action: string; key: string }[],
  hidden: new Set<string>(),
  stubs: new Map<string, Handler>(),
  profileOpen: true,
});

/** AnkiConnect's HTTP server, imitated over the real engine, with switches for faults. */
export class Front {
  /** Every HTTP request since the start or the last `reset`. */
  requests: FrontRequest[] = [];
  /** How many writes the rewritten add-on has made since then, of those that it makes item by item. */
  writes = 0;
  windows = new Windows();
  private faults = noFaults();
  private port = 0;
  private readonly uiThread = new Mutex();
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  constructor(
    private readonly engine: Engine,
    private readonly addon: Addon,
    private readonly apiKey?: string,
  ) {}

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Listens; after `stop`, on the same port again. */
  async start() {
    await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  /** Refuses connections, as a closed Anki does. */
  async stop() {
    if (!this.server.listening) return;
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  /** Clears the request log and every switch below. */
  reset() {
    this.requests = [];
    this.writes = 0;
    this.windows.endSync();
    this.windows = new Windows();
    this.faults = noFaults();
  }

  /** Carries out the next request that contains the action, then hangs up without a reply. */
  dropReply(action: string) {
    this.faults.dropReplyTo.push(action);
  }

  /** Waits before carrying out each request, or each that contains the action. */
  delay(ms: number, action?: string) {
    this.faults.delays.set(action, ms);
  }

  /** Leaves a key out of the action's result, or out of each item of it. */
  omitKey(action: string, key: string) {
    this.faults.omitted.push({ action, key });
  }

  /** Answers as an add-on from before the action existed. */
  hide(action: string) {
    this.faults.hidden.add(action);
  }

  /** Replaces the answer to an action, or to a method of API v1 such as `scheduling.getQueue`. */
  stub(action: string, reply: Stub) {
    this.faults.stubs.set(action, typeof reply === 'function' ? (reply as Handler) : () => reply);
  }

  /** Answers as Anki does at its profile chooser. */
  closeProfile() {
    this.faults.profileOpen = false;
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const bytes = await buffer(request);
    if (bytes.length > MAX_BODY_MIB[this.addon] * 1024 * 1024) return this.send(response, '', 413);
    if (!Number(request.headers['content-length'])) {
      if (this.addon !== 'old') return this.send(response, '', 400);
      // The old add-on takes a chunked body for an empty one.
      return this.send(response, JSON.stringify({ apiVersion: 'AnkiConnect v.6' }));
    }
    const body = JSON.parse(bytes.toString());
    const entry = { actions: actionsOf(body), body, bytesIn: bytes.length, bytesOut: 0 };
    this.requests.push(entry);

    const isV1 = this.addon !== 'old' && request.url === '/api/v1';
    if (isV1 && this.apiKey && request.headers.authorization !== `Bearer ${this.apiKey}`) {
      const error = { code: -32000, message: 'Unauthorized', data: { type: 'authenticationRequired' } };
      return this.send(response, JSON.stringify({ jsonrpc: '2.0', id: null, error }), 401);
    }
    const answer = async () => {
      for (const [action, ms] of this.faults.delays) {
        if (action === undefined || entry.actions.includes(action)) await sleep(ms);
      }
      return JSON.stringify(await (isV1 ? this.answerV1(body) : this.answer(body)));
    };
    // The rewrite lets other requests run between the items of a `multi`.
    const reply = await (this.addon === 'nov' ? answer() : this.uiThread.runExclusive(answer));

    const drop = this.faults.dropReplyTo.findIndex((action) => entry.actions.includes(action));
    if (drop >= 0) {
      this.faults.dropReplyTo.splice(drop, 1);
      return void response.destroy();
    }
    entry.bytesOut = Buffer.byteLength(reply);
    this.send(response, reply);
  }

  private send(response: ServerResponse, text: string, status = 200) {
    const { socket } = response;
    // Every release closes the socket after a reply, but the old one does not say so.
    if (this.addon === 'old') response.removeHeader('Connection');
    else response.setHeader('Connection', 'close');
    response.writeHead(status, {
      'Content-Type': 'application/json',
      'Content-Length': Buffer.byteLength(text),
    });
    response.end(text, () => socket?.end());
  }

  private async answerV1({ id, method, params = {} }: Params) {
    const stub = this.faults.stubs.get(method);
    if (!stub) return { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } };
    try {
      return { jsonrpc: '2.0', id, result: await stub(params, this.engine, this.context(false)) };
    } catch (error: any) {
      return { jsonrpc: '2.0', id, error: { code: -32000, message: error.message, data: error.data } };
    }
  }

  private async answer(
    { action, params = {}, version = 4, key }: Params,
    inMulti = false,
  ): Promise<Envelope | unknown> {
    try {
      if (action !== 'requestPermission' && !this.accepts(key)) refuse('valid api key must be provided');
      const result = (await this.run(action, params, inMulti)) ?? null;
      for (const omission of this.faults.omitted.filter((each) => each.action === action)) {
        [result].flat().forEach((item: any) => delete item[omission.key]);
      }
      return version > 4 ? { result, error: null } : result;
    } catch (error: any) {
      return { result: null, error: error.message };
    }
  }

  private accepts(key?: string) {
    return (key ?? undefined) === this.apiKey || (this.addon === 'nov' && !this.apiKey);
  }

  private offered() {
    const all = [...withoutProfile, ...collectionActions, ...Object.keys(windowActions)];
    return [...new Set([...all, ...this.faults.stubs.keys()])].filter(
      (name) => !this.faults.hidden.has(name),
    );
  }

  private context(inMulti: boolean) {
    return { windows: this.windows, inMulti, countWrite: () => void this.writes++ };
  }

  private async waitForSync() {
    const { syncing, patienceMs } = this.windows;
    if (!syncing) return;
    const patience = { old: 2 ** 30, oct: 0, nov: patienceMs }[this.addon];
    if (await Promise.race([syncing, sleep(patience, true, { ref: false })]))
      refuse('Collection lifecycle operation is active.');
  }

  private async run(action: string, params: Params, inMulti: boolean): Promise<unknown> {
    if (!this.offered().includes(action)) refuse('unsupported action');
    if (!this.faults.profileOpen && !withoutProfile.includes(action)) refuse('collection is not available');
    if (this.addon === 'old' || !duringSync.includes(action)) await this.waitForSync();
    if (this.addon === 'nov') checkNovemberParams(action, params);
    const handler =
      this.faults.stubs.get(action) ??
      this.ownActions[action] ??
      quirks[this.addon][action] ??
      windowActions[action];
    try {
      return await (handler
        ? handler(params, this.engine, this.context(inMulti))
        : this.engine.call(action, params));
    } catch (error: any) {
      // The rewritten add-on ignores parameters that it does not know.
      const unknown = /unexpected keyword argument '(\w+)'/.exec(error.message)?.[1];
      if (this.addon === 'old' || !unknown || !(unknown in params)) throw error;
      return this.run(
        action,
        Object.fromEntries(Object.entries(params).filter(([name]) => name !== unknown)),
        inMulti,
      );
    }
  }

  private readonly ownActions: Record<string, Handler> = {
    requestPermission: () => ({ permission: 'granted', requireApikey: Boolean(this.apiKey), version: 6 }),
    apiReflect: ({ actions }) => ({
      scopes: ['actions'],
      actions: this.offered().filter((name) => !actions || actions.includes(name)),
    }),
    multi: async ({ actions }) => {
      // As release 26.10 does.
      if (this.addon !== 'old' && actions.length > 100) throw new Error('multi action limit exceeded');
      const replies = [];
      for (const item of actions) replies.push(await this.answer(item, true));
      return replies;
    },
  };
}
