import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { ANKI_ACTIONS } from '../../../src/collection/anki/actions/vocabulary';
import { AnkiLink } from '../../../src/collection/anki/links/link';
import type { Call, Link, Outcome } from '../../../src/collection/requests/link';
import { Store } from '../../../src/collection/store';
import { LostReplyError, UnavailableError } from '../../../src/errors';
import type { RunningServer } from '../../../src/mcp/server';
import { onOwnActions, venvPython } from '../../support/anki';
import { startInProcess } from '../../support/server';

/** One request to Anki or to the store. */
export interface Request {
  place: 'anki' | 'store';
  actions: { name: string; writes: boolean }[];
}

export type Fault =
  /** It never arrives. */
  | { kind: 'fails' }
  /** Anki answers that one action with an error, and carries out the others. */
  | { kind: 'refused'; action: number }
  /** It is carried out, and the reply never comes. */
  | { kind: 'lost' }
  | { kind: 'killed-before' }
  | { kind: 'killed-after' }
  | { kind: 'waits'; for: () => Promise<void> };

export interface Ending {
  /** The result of a call that succeeded. */
  data?: any;
  error?: string;
  isKilled: boolean;
  requests: Request[];
}

/** AnkiConnect cannot check and write in one operation, so nothing can guard the instant before its writes. */
export const isExposed = ({ place, actions }: Request) =>
  place === 'anki' && !onOwnActions && actions.some(({ writes }) => writes);

const LOST = { anki: 'The reply did not arrive.', store: 'It may or may not have been saved.' };
const REFUSAL: Outcome = { result: null, error: 'I/O error' };

/**
 * The real server, with a tap on each of its links, through which every request passes.
 *
 * A kill copies the home folder at that instant, and lets no further request through. Once the server has stopped, the
 * copy takes the folder's place, so nothing remains of any tidying up. The server's process id is that of a child
 * process, which is killed too, so its locks are those of a process that is really gone.
 */
export class MortalServer {
  private running!: RunningServer;
  private client!: Client;
  private standIn!: ChildProcess;
  private isDead = false;
  /** While the person acts, the other collection waits too, so that nothing of ours is taken for theirs. */
  private pause?: Promise<void>;
  /** For the same reason the person waits for a request that is already on its way there. */
  private onItsWay: Promise<unknown> = Promise.resolve();
  private requests: Request[] = [];
  private planned?: Fault & { at: number };

  constructor(private readonly env: Record<string, string> & { ANKIMCP_HOME: string }) {}

  async start() {
    this.standIn = spawn(venvPython, ['-S', '-c', 'input()'], { stdio: ['pipe', 'ignore', 'ignore'] });
    Object.defineProperty(process, 'pid', { value: this.standIn.pid, configurable: true });
    const { server, transport } = await startInProcess(this.env);
    this.running = server;
    this.client = new Client({ name: 'ankimcp-tests', version: '1.0.0' });
    await this.client.connect(transport);
    this.isDead = false;
    this.tapLink(this.running.app.get(AnkiLink));
    this.tapStore(this.store);
  }

  get store() {
    return this.running.app.get(Store);
  }

  async stop() {
    await this.client.close();
    await this.running.stop();
    this.standIn.kill('SIGKILL');
    await once(this.standIn, 'exit');
  }

  /** The data of a call that meets no fault, and must succeed. */
  readonly call = async (tool: string, args: object = {}) => {
    const { data, error } = await this.ask(tool, args);
    if (error) throw new Error(`${tool} failed: ${error}`);
    return data;
  };

  /** Calls a tool, whose request number `at` meets the fault. After a kill, a new server is running. */
  async attempt(tool: string, args: object, fault?: Fault & { at: number }): Promise<Ending> {
    const requests = (this.requests = []);
    this.planned = fault;
    const said = await this.ask(tool, args);
    [this.requests, this.planned, this.pause] = [[], undefined, undefined];
    if (this.isDead) return this.revive().then(() => ({ isKilled: true, requests }));
    return { ...said, isKilled: false, requests };
  }

  /** `callTool` would first compile every tool's schema, which takes longer than the rest of a cell. */
  private async ask(name: string, args: object): Promise<Pick<Ending, 'data' | 'error'>> {
    const result: any = await this.client.request({
      method: 'tools/call',
      params: { name, arguments: { ...args } },
    });
    return result.isError ? { error: result.content[0].text } : { data: result.structuredContent };
  }

  private tapLink(link: AnkiLink) {
    const send = link.send.bind(link);
    link.send = (calls, timeoutMs) => {
      const actions = calls.map(({ action }) => ({
        name: action,
        writes: ANKI_ACTIONS[action as keyof typeof ANKI_ACTIONS]?.writes === true,
      }));
      const sendSome = async (some: Call[]) => (some.length > 0 ? send(some, timeoutMs) : []);
      return this.pass({ place: 'anki', actions }, async (refused) => {
        if (refused === undefined) return send(calls, timeoutMs);
        return (await sendSome(calls.toSpliced(refused, 1))).toSpliced(refused, 0, REFUSAL);
      });
    };
  }

  private tapStore(store: Store) {
    const link: Link = store['link'];
    const send = link.send.bind(link);
    link.send = (calls, timeoutMs) => {
      const actions = calls.map(({ action, params }: any) => ({
        name: action,
        writes: params?.writes === true,
      }));
      return this.pass({ place: 'store', actions }, () => send(calls, timeoutMs));
    };
  }

  private async pass<T>(request: Request, send: (refused?: number) => Promise<T>): Promise<T> {
    const fault = this.requests.push(request) - 1 === this.planned?.at ? this.planned : undefined;
    if (fault?.kind === 'killed-before') this.die();
    if (fault?.kind === 'fails' || this.isDead) throw new UnavailableError('The request did not arrive.');
    if (fault?.kind === 'waits' && !isExposed(request)) this.pause = this.onItsWay.then(fault.for);
    if (this.pause) await this.pause;
    const sending = send(fault?.kind === 'refused' ? fault.action : undefined);
    this.onItsWay = Promise.allSettled([this.onItsWay, sending]);
    const reply = await sending;
    if (fault?.kind === 'killed-after') this.die();
    if (fault?.kind === 'lost' || this.isDead) throw new LostReplyError(LOST[request.place]);
    return reply;
  }

  private die() {
    this.isDead = true;
    const home = this.env.ANKIMCP_HOME;
    // A write that is under way in the thread pool may take a file away from under the copy.
    cpSync(home, `${home}.left`, { recursive: true, preserveTimestamps: true, filter: existsSync });
  }

  private async revive() {
    const home = this.env.ANKIMCP_HOME;
    await this.stop();
    rmSync(home, { recursive: true, force: true });
    if (existsSync(`${home}.left`)) renameSync(`${home}.left`, home);
    await this.start();
  }
}
