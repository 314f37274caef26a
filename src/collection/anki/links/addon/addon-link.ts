import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { LostReplyError, NoAnkiError, UnavailableError } from '../../../../errors';
import type { Call, Outcome } from '../../../requests/link';
import { post } from '../connect/post';
import { type AddonVersions, AnkiLink } from '../link';
import { exportingVia } from './exports';

/** The add-on turns down what it cannot begin in this share of the timeout, so that the outcome is known. */
const PATIENCE = 0.7;
/** For this long after an answer, it is not greeted again. */
const TRUSTED_MS = 2000;

/** What a running add-on writes down for us. */
export const listener = z.object({
  version: z.string(),
  anki: z.string(),
  port: z.number().int().min(1).max(65535),
  token: z.string().regex(/^\w+$/),
  proof: z.string(),
});
export type Listener = z.output<typeof listener>;

const reply = z.object({
  proof: z.string(),
  isLoggedIn: z.boolean().optional(),
  outcomes: z.array(
    z.object({ result: z.unknown(), error: z.string().nullable(), fault: z.string().optional() }),
  ),
});

/** One run of desktop Anki, through our add-on. */
export class AddonLink extends AnkiLink {
  readonly address: string;
  readonly hasOurActions = true;
  private toolCall?: string;
  private lastAnswer = 0;
  private wasLoggedIn?: boolean;

  constructor(
    readonly listener: Listener,
    private readonly userFiles: string,
  ) {
    super();
    this.address = `http://127.0.0.1:${listener.port}`;
  }

  override get addon(): AddonVersions {
    return { version: this.listener.version, anki: this.listener.anki };
  }

  override get isLoggedIn(): boolean | undefined {
    return this.wasLoggedIn;
  }

  /** Whether it is our add-on that listens. Nothing of the user's is sent before this has said so. */
  async greet(timeoutMs: number): Promise<'answers' | 'silent' | 'absent'> {
    if (Date.now() - this.lastAnswer < TRUSTED_MS) return 'answers';
    return this.exchange({ actions: [] }, timeoutMs).then(
      () => 'answers',
      (error: unknown) => (error instanceof LostReplyError ? 'silent' : 'absent'),
    );
  }

  async send(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    const outcomes = await exportingVia(this.userFiles, calls, (actions) =>
      this.exchange({ actions, call: this.toolCall, patienceMs: timeoutMs * PATIENCE }, timeoutMs),
    );
    const faults = outcomes.filter(({ fault }) => fault);
    if (faults[0]?.error && faults.length === outcomes.length) throw new UnavailableError(faults[0].error);
    return outcomes;
  }

  /** The add-on makes one undo step of these requests, and redraws when told that they are over. */
  override async asOneWrite<T>(work: () => Promise<T>): Promise<T> {
    const call = (this.toolCall = randomUUID());
    try {
      return await work();
    } finally {
      this.toolCall = undefined;
      // If this is lost, the add-on redraws a little later.
      this.exchange({ actions: [], call }, 1000).catch(() => undefined);
    }
  }

  private async exchange(request: object, timeoutMs: number): Promise<z.output<typeof reply>['outcomes']> {
    this.lastAnswer = 0;
    const headers = { authorization: `Bearer ${this.listener.token}` };
    const response = await post(new URL(this.address), JSON.stringify(request), timeoutMs, headers).catch(
      (error: unknown) => {
        throw error instanceof LostReplyError ? error : closed();
      },
    );
    const answer = response.status === 200 ? parse(response.body) : undefined;
    if (answer?.proof !== this.listener.proof) throw closed();
    this.lastAnswer = Date.now();
    this.wasLoggedIn = answer.isLoggedIn;
    return answer.outcomes;
  }
}

function parse(body: string): z.output<typeof reply> | undefined {
  try {
    return reply.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

const closed = (): Error => new NoAnkiError('Anki has been closed. Open it and try again.');
