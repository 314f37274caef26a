import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { packagePath } from '../../../../config/package';
import { LostReplyError } from '../../../../errors';
import type { Call, Outcome } from '../../../requests/link';
import type { CollectionPath } from './collection-path';
import { childEnvironment, lastLine } from './python';

const KEPT_OUTPUT_CHARS = 2000;
const EXIT_TIMEOUT_MS = 6000;

export interface BridgeReply extends Outcome {
  /** There is something new to sync. */
  wrote?: boolean;
  fault?: 'unavailable' | 'crashed';
}

/** One run of the Python bridge. It takes one request at a time, and exits when its stdin closes. */
export class BridgeProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<void>;
  private onReply?: (reply?: BridgeReply) => void;
  private output = '';
  running = true;

  constructor(python: string, { file, isOwn }: CollectionPath) {
    this.child = spawn(python, ['-m', 'ankimcp.headless', file, ...(isOwn ? ['--create'] : [])], {
      cwd: packagePath('python'),
      env: childEnvironment(),
      windowsHide: true,
    });
    this.child.on('error', (error) => this.remember(error.message));
    // A broken pipe means that it has exited, which `ended` reports.
    this.child.stdin.on('error', () => undefined);
    this.child.stderr.on('data', (chunk) => this.remember(String(chunk)));
    createInterface({ input: this.child.stdout }).on('line', (line) => this.receive(line));
    this.ended = new Promise((resolve) => {
      this.child.on('close', () => {
        this.running = false;
        this.onReply?.();
        resolve();
      });
    });
  }

  /** What it last printed, which after a failure is the cause. */
  get lastWords(): string {
    return lastLine(this.output) || `it ended with ${this.child.signalCode ?? `code ${this.child.exitCode}`}`;
  }

  /** If no reply comes, the process is gone by the time this throws `LostReplyError`. */
  async request(call: Call, timeoutMs: number): Promise<BridgeReply> {
    let hung = false;
    const timer = setTimeout(() => (hung = this.child.kill('SIGKILL')), timeoutMs);
    const reply = await new Promise<BridgeReply | undefined>((resolve) => {
      this.onReply = resolve;
      if (this.running) this.child.stdin.write(`${JSON.stringify(call)}\n`);
      else resolve(undefined);
    });
    clearTimeout(timer);
    this.onReply = undefined;
    if (reply && reply.fault !== 'crashed') return reply;

    await this.ended;
    const what = hung
      ? `gave no answer in ${timeoutMs / 1000} s`
      : `crashed (${reply?.error ?? this.lastWords})`;
    throw new LostReplyError(
      `Anki's engine ${what}. Earlier changes are saved, and the next call starts it afresh.`,
    );
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), EXIT_TIMEOUT_MS);
    this.child.stdin.end();
    await this.ended;
    clearTimeout(timer);
  }

  private receive(line: string): void {
    const reply = parseReply(line);
    if (reply) this.onReply?.(reply);
    else this.remember(`${line}\n`);
  }

  private remember(text: string): void {
    this.output = (this.output + text).slice(-KEPT_OUTPUT_CHARS);
  }
}

/** Python's start-up scripts may print, and a process that is killed while it writes leaves half a line. */
function parseReply(line: string): BridgeReply | undefined {
  try {
    return line.startsWith('{"result":') ? (JSON.parse(line) as BridgeReply) : undefined;
  } catch {
    return undefined;
  }
}
