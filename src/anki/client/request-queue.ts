import { MIB } from '../../config/limits';
import { LostReplyError } from '../../errors';
import type { Action } from '../actions/action';
import type { AnkiLink, Call, Outcome } from '../links/link';

// The old add-on freezes Anki for seconds while it reads a larger body.
const MAX_REQUEST_BYTES = MIB;
const QUICK = { calls: 20, bytes: 1024 };
const TIMEOUT_MS = { large: 120_000, long: 600_000 };

interface Waiting {
  call: Call;
  action: Action;
  bytes: number;
  resent: boolean;
  resolve: (outcome: Outcome) => void;
  reject: (error: unknown) => void;
}

/** Keeps one request in flight. Calls made meanwhile, or in the same tick, travel together and in order. */
export class RequestQueue {
  private waiting: Waiting[] = [];
  private sending = false;

  constructor(
    private readonly link: AnkiLink,
    private readonly quickTimeoutMs: number,
  ) {}

  add(call: Call, action: Action): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const bytes = Buffer.byteLength(JSON.stringify(call));
      this.waiting.push({ call, action, bytes, resent: false, resolve, reject });
      if (!this.sending) void this.sendAll();
    });
  }

  private async sendAll(): Promise<void> {
    this.sending = true;
    do {
      await new Promise(setImmediate);
      await this.send(this.takeBatch());
    } while (this.waiting.length > 0);
    this.sending = false;
  }

  private takeBatch(): Waiting[] {
    let bytes = 0;
    const tooMany = this.waiting.findIndex((item, i) => (bytes += item.bytes) > MAX_REQUEST_BYTES && i > 0);
    return this.waiting.splice(0, tooMany === -1 ? this.waiting.length : tooMany);
  }

  private async send(batch: Waiting[]): Promise<void> {
    const calls = batch.map(({ call }) => call);
    try {
      const outcomes = await this.link.send(calls, this.timeoutFor(batch));
      outcomes.forEach((outcome, i) => batch[i]?.resolve(outcome));
    } catch (error) {
      this.fail(batch, error);
    }
  }

  private fail(batch: Waiting[], error: unknown): void {
    const again: Waiting[] = [];
    for (const item of batch) {
      if (!(error instanceof LostReplyError)) item.reject(error);
      else if (item.action.writes) item.reject(outcomeUnknown(item.call, error));
      else if (item.resent) item.reject(error);
      else again.push({ ...item, resent: true });
    }
    this.waiting = [...again, ...this.waiting];
  }

  private timeoutFor(batch: Waiting[]): number {
    const limits = batch.map(({ action, bytes }) => {
      if (action.pace) return TIMEOUT_MS[action.pace];
      return batch.length > QUICK.calls || bytes > QUICK.bytes ? TIMEOUT_MS.large : 0;
    });
    return limits.reduce((a, b) => Math.max(a, b), this.quickTimeoutMs);
  }
}

function outcomeUnknown(call: Call, cause: LostReplyError): LostReplyError {
  return new LostReplyError(
    `It is unknown whether Anki carried out ${call.action}, so check before you repeat it. ${cause.message}`,
  );
}
