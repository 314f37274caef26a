import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { messageOf } from '../../errors';
import { seal, unseal } from './seal';

/** Redis drops a subscriber that falls 32 MiB behind, so a larger message than this waits under a key. */
const MAX_PUBLISHED_BYTES = 64 * 1024;
const PARKED_MS = 30_000;
const PULSES_PER_SILENCE = 5;

// PUBLISH reaches a replica's subscribers without counting them. So that 0 means unheard, it is then not sent.
const PUBLISH = `
  if redis.call('pubsub', 'numsub', ARGV[1])[2] == 0 then return 0 end
  return redis.call('publish', ARGV[1], ARGV[2])`;

/** No relay heard the question. Or one may have, and no answer came. */
export type Unanswered = 'absent' | 'cut';

type Envelope =
  | { type: 'question'; id: string; from: string; question: unknown }
  | { type: 'working'; id: string }
  | { type: 'answer'; id: string; answer: unknown }
  | { type: 'parked'; key: string };

export interface BusOptions {
  relayId: string;
  key: Buffer;
  /** A relay that says nothing of a question for this long is taken to be gone. */
  silenceMs: number;
  log: Logger;
}

/** Questions and answers between relays. Each listens on a channel of its own. */
export class Bus {
  private readonly waiting = new Map<string, { missedPulses: number; settle(answer: unknown): void }>();
  private readonly receiving = new Set<Promise<unknown>>();
  private handler?: (question: unknown) => Promise<unknown>;
  private subscribed = false;

  constructor(
    private readonly commands: Redis,
    private readonly subscriber: Redis,
    private readonly options: BusOptions,
  ) {
    subscriber.on('close', () => (this.subscribed = false));
    subscriber.on('messageBuffer', (_channel, bytes: Buffer) => {
      const received = this.receive(bytes)
        .catch((error: unknown) => {
          options.log.warn(`A message from another relay was dropped: ${messageOf(error)}`);
        })
        .finally(() => this.receiving.delete(received));
      this.receiving.add(received);
    });
  }

  get isUp(): boolean {
    return this.subscribed && this.commands.status === 'ready';
  }

  private get pulseMs(): number {
    return this.options.silenceMs / PULSES_PER_SILENCE;
  }

  /** Also shows whether the connection is alive, so it is worth repeating. */
  async listen(handler: (question: unknown) => Promise<unknown>): Promise<void> {
    this.handler = handler;
    await this.subscriber.subscribe(channelOf(this.options.relayId));
    this.subscribed = true;
  }

  /** Resolves when the questions that have come so far are answered. */
  async drain(): Promise<void> {
    await Promise.all(this.receiving);
  }

  /** Sends the question once. Never rejects. */
  ask<Answer>(relayId: string, question: unknown): Promise<Answer | Unanswered> {
    if (!this.isUp) return Promise.resolve('absent');
    const id = randomUUID();
    return new Promise((resolve) => {
      const settle = (answer: unknown): void => {
        clearInterval(watch);
        this.waiting.delete(id);
        resolve(answer as Answer | Unanswered);
      };
      const asked = { missedPulses: 0, settle };
      // Counted and not timed, so that a stall of this process is not taken for the other's silence.
      const watch = setInterval(
        () => ++asked.missedPulses > PULSES_PER_SILENCE && settle('cut'),
        this.pulseMs,
      );
      this.waiting.set(id, asked);
      this.send(relayId, { type: 'question', id, from: this.options.relayId, question }).then(
        (listeners) => listeners === 0 && settle('absent'),
        () => settle('cut'),
      );
    });
  }

  private async receive(bytes: Buffer): Promise<void> {
    const envelope = unseal(this.options.key, bytes) as Envelope;
    switch (envelope.type) {
      case 'question':
        return this.answer(envelope);
      case 'working': {
        const asked = this.waiting.get(envelope.id);
        if (asked) asked.missedPulses = 0;
        return;
      }
      case 'answer':
        return this.waiting.get(envelope.id)?.settle(envelope.answer);
      case 'parked': {
        const parked = await this.commands.getdelBuffer(envelope.key);
        if (!parked) throw new Error('Redis no longer has it');
        return this.receive(parked);
      }
    }
  }

  private async answer({ id, from, question }: Envelope & { type: 'question' }): Promise<void> {
    const pulse = setInterval(
      () => void this.send(from, { type: 'working', id }).catch(() => undefined),
      this.pulseMs,
    );
    try {
      const answer = await this.handler?.(question);
      // Redis keeps nothing for a subscriber that is reconnecting, and a second copy does no harm.
      for (let tries = 0; tries < PULSES_PER_SILENCE; tries++) {
        if (await this.send(from, { type: 'answer', id, answer }).catch(() => 0)) return;
        await sleep(this.pulseMs);
      }
      throw new Error('its answer could not be delivered');
    } finally {
      clearInterval(pulse);
    }
  }

  /** How many relays heard it. */
  private async send(relayId: string, envelope: Envelope): Promise<number> {
    const bytes = seal(this.options.key, envelope);
    if (bytes.length <= MAX_PUBLISHED_BYTES) {
      return Number(await this.commands.eval(PUBLISH, 0, channelOf(relayId), bytes));
    }
    const key = `ankimcp:parked:${randomUUID()}`;
    await this.commands.set(key, bytes, 'PX', PARKED_MS);
    const listeners = await this.send(relayId, { type: 'parked', key });
    if (listeners === 0) await this.commands.del(key);
    return listeners;
  }
}

/** Relays that pass different messages must not hear each other, so a new format needs a new name. */
const channelOf = (relayId: string): string => `ankimcp:relay:1:${relayId}`;
