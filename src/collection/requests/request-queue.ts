import { AsyncLocalStorage } from 'node:async_hooks';
import { isEqual, partition } from 'es-toolkit';
import { MIB } from '../../config/limits';
import { LostReplyError } from '../../errors';
import { allEnded } from '../../event-loop';
import type { Sending } from '../actions/action';
import { isRefusal, Refusal } from '../refusal';
import type { Call, Link, Outcome } from './link';
import { readMark, type Revisions } from './revisions';

// The old add-on freezes Anki for seconds while it reads a larger body.
const MAX_REQUEST_BYTES = MIB;
const QUICK = { calls: 20, bytes: 1024 };
const TIMEOUT_MS = { large: 120_000, long: 600_000 };

interface Waiting {
  call: Call;
  action: Sending;
  bytes: number;
  resent: boolean;
  /** The gates have just been checked for it, which is all that AnkiConnect can be held to. */
  isChecked?: boolean;
  resolve: (outcome: Outcome) => void;
  reject: (error: unknown) => void;
}

interface Reading {
  call: Call;
  action: Sending;
  outcome: Promise<Outcome>;
}

/** Stands before each request that may overwrite or remove something. */
export interface Gate {
  /** Whether all that the write rests on is known to be as it was read. */
  isOpen(): boolean;
  /** Reads it again, and throws if the write must not go ahead. */
  recheck(): Promise<void>;
  /** The write has been sent. */
  passed(): void;
}

/** Keeps one request in flight. Calls made meanwhile, or in the same tick, travel together and in order. */
export class RequestQueue {
  readonly gates = new Set<Gate>();
  private waiting: Waiting[] = [];
  /** Calls that wait for the gate. */
  private held?: Waiting[];
  private sending = false;
  /** What the gates read in a check. */
  private readonly readings = new AsyncLocalStorage<Reading[]>();

  constructor(
    private readonly revisions: Revisions,
    private readonly quickTimeoutMs: number,
  ) {}

  add(call: Call, action: Sending): Promise<Outcome> {
    const outcome = new Promise<Outcome>((resolve, reject) => {
      const bytes = Buffer.byteLength(JSON.stringify(call));
      const line = (action.writes && this.held) || this.waiting;
      line.push({ call, action, bytes, resent: false, resolve, reject });
      void this.readings.exit(() => this.sendAll());
    });
    this.readings.getStore()?.push({ call, action, outcome });
    return outcome;
  }

  private async sendAll(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    while (this.waiting.length > 0) {
      await new Promise(setImmediate);
      await this.send(this.takeBatch());
    }
    this.sending = false;
  }

  private takeBatch(): Waiting[] {
    let bytes = 0;
    const tooMany = this.waiting.findIndex((item, i) => (bytes += item.bytes) > MAX_REQUEST_BYTES && i > 0);
    return this.waiting.splice(0, tooMany === -1 ? this.waiting.length : tooMany);
  }

  private async send(batch: Waiting[]): Promise<void> {
    const calls = batch.map(({ call }) => call);
    const gates = batch.some(overwrites) ? [...this.gates] : [];
    const mayPass = batch[0]?.isChecked === true || gates.every((gate) => gate.isOpen());
    if (!mayPass) return void this.holdBack(batch, gates);
    try {
      const outcomes = await this.revisions.send(calls, this.timeoutFor(batch), gates.length > 0);
      if (outcomes === 'changed') return void this.holdBack(batch, gates);
      // An action that the link lacks has written nothing, and its fallback must meet the same gates.
      if (batch.some((item, i) => overwrites(item) && !isLacking(outcomes[i])))
        for (const gate of gates) gate.passed();
      outcomes.forEach((outcome, i) => batch[i]?.resolve(outcome));
    } catch (error) {
      for (const gate of gates) gate.passed();
      this.fail(batch, error);
    }
  }

  /** All that was to follow the batch waits with it, so that the order holds. Only the gates' reads go ahead. */
  private async holdBack(batch: Waiting[], gates: Gate[]): Promise<void> {
    let held = (this.held = [...batch, ...this.waiting.splice(0)]);
    try {
      while (!(await this.recheck(gates)));
      if (held[0]) held[0].isChecked = !this.revisions.isExact;
    } catch (error) {
      const [writes, reads] = partition(held, ({ action }) => action.writes);
      for (const write of writes) write.reject(error);
      held = reads;
    }
    this.held = undefined;
    this.waiting = [...held, ...this.waiting];
    await this.sendAll();
  }

  /**
   * False if the check must be repeated. AnkiConnect has no revision, so where a check took several requests,
   * all of its reads are made again in one, and must give the same.
   */
  private async recheck(gates: Gate[]): Promise<boolean> {
    const readings: Reading[] = [];
    const started = readMark();
    await this.readings
      .run(readings, () => allEnded(gates.map((gate) => gate.recheck())))
      // Before Node 24, one that stays enabled slows down every promise in the process.
      .finally(() => this.readings.disable());
    if (this.revisions.isExact || this.revisions.holdsSince(started)) return true;
    const areSame = readings.map(async ({ call, action, outcome }) =>
      isEqual(await this.add(call, action), await outcome),
    );
    return (await Promise.all(areSame)).every(Boolean);
  }

  private fail(batch: Waiting[], error: unknown): void {
    const again: Waiting[] = [];
    for (const item of batch) {
      if (!(error instanceof LostReplyError)) item.reject(error);
      else if (item.action.writes) item.reject(outcomeUnknown(this.revisions.link, item.call, error));
      else if (item.resent) item.reject(error);
      else again.push({ ...item, resent: true, isChecked: false });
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

const overwrites = ({ action, call }: Waiting): boolean => action.writes && !action.onlyAdds?.(call.params);

const isLacking = (outcome?: Outcome): boolean =>
  !!outcome?.error && isRefusal(new Refusal(outcome.error), 'unsupported');

function outcomeUnknown({ name }: Link, call: Call, cause: LostReplyError): LostReplyError {
  return new LostReplyError(
    `It is unknown whether ${name} carried out ${call.action}, so check before you repeat it. ${cause.message}`,
  );
}
