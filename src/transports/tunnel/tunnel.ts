import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../../config/settings';
import { ConfigError, UnavailableError } from '../../errors';
import { accessToken } from './access-token';
import { Connection, type ConnectionHandlers, type Ending, TIMING, type Timing } from './connection';
import { LoginNeededError, readCredentials } from './credentials';
import { CloseCode } from './frames';
import { introductionHeaders } from './introduction';
import { RecentReplies } from './recent-replies';

const MAX_RETRY_MS = 30_000;
const REFUSALS: number[] = [CloseCode.tokenRefused, CloseCode.setupFailed];

/** Close codes after which dialling again would be wrong. */
const FINAL_REASONS: Record<number, string> = {
  [CloseCode.normal]: 'The relay closed the tunnel. Start it again when you need it.',
  [CloseCode.accountDeleted]: 'Your account on the relay was deleted. Ask whoever runs it for a new one.',
  [CloseCode.displaced]:
    'Another ankimcp opened a tunnel with your account, and an account has one at a time. Stop that one first.',
};

/** Doubles from one second, with jitter so that a restarted relay is not met by everyone at once. */
export function retryDelayMs(failures: number): number {
  return Math.min(1000 * 2 ** failures, MAX_RETRY_MS) * (1 - 0.3 * Math.random());
}

/** Keeps a connection to the relay open for as long as the login is good. */
export class Tunnel {
  private readonly stopping = new AbortController();
  private readonly replies = new RecentReplies();
  private readonly introduction = introductionHeaders(hostname(), randomUUID());
  private connection: Connection | undefined;
  private token: string | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly handlers: ConnectionHandlers,
    private readonly timing: Timing = TIMING,
    private readonly delayMs = retryDelayMs,
  ) {}

  /** Resolves after `stop`. Rejects if the first connection fails, or when trying again cannot help. */
  async run(): Promise<void> {
    const { signal } = this.stopping;
    let ending = await this.firstConnection();
    let failures = 0;
    while (!signal.aborted) {
      if (!(await this.loginWasReplaced(ending))) this.throwIfFinal(ending);
      failures = ending.wasEstablished ? 0 : failures + 1;
      const delayMs = this.delayMs(failures);
      this.handlers.onNotice(`Not connected: ${ending.reason}. Retrying in ${Math.ceil(delayMs / 1000)} s.`);
      await sleep(delayMs, undefined, { signal }).catch(() => undefined);
      if (!signal.aborted) ending = await this.connect(REFUSALS.includes(ending.code)).catch(asOutage);
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.connection?.close();
    await this.connection?.ended;
  }

  /** A failure here is more likely a wrong URL or login than an outage, so it is reported at once. */
  private async firstConnection(): Promise<Ending> {
    const wasRefused = (ending: Ending): boolean => !ending.wasEstablished && REFUSALS.includes(ending.code);
    let ending = await this.connect(false);
    if (wasRefused(ending)) ending = await this.connect(true);
    if (ending.wasEstablished || this.stopping.signal.aborted) return ending;

    if (wasRefused(ending)) throw new LoginNeededError('The relay did not accept the login.', this.settings);
    this.throwIfFinal(ending);
    throw new UnavailableError(
      `Cannot open a tunnel to ${this.settings.tunnelUrl} (${ending.reason}). Check the URL and your connection.`,
    );
  }

  private async connect(tokenWasRefused: boolean): Promise<Ending> {
    this.token = await accessToken(this.settings, tokenWasRefused);
    const headers = { authorization: `Bearer ${this.token}`, ...this.introduction };
    const handlers: ConnectionHandlers = {
      ...this.handlers,
      answer: (frame) => this.replies.once(frame, () => this.handlers.answer(frame)),
    };
    this.connection = new Connection(this.settings.tunnelUrl, headers, handlers, this.timing);
    if (this.stopping.signal.aborted) this.connection.close();
    return this.connection.ended;
  }

  /** `--login` revokes the login that it replaces, which should not end a tunnel that is running. */
  private async loginWasReplaced({ code }: Ending): Promise<boolean> {
    const saved = code === CloseCode.tokenRevoked ? await readCredentials(this.settings) : undefined;
    return saved !== undefined && saved.access_token !== this.token;
  }

  private throwIfFinal({ code }: Ending): void {
    if (code === CloseCode.tokenRevoked) throw new LoginNeededError('The login was ended.', this.settings);
    if (FINAL_REASONS[code]) throw new ConfigError(FINAL_REASONS[code]);
  }
}

/** A refresh that got no answer is still owed, so it counts as a refused token. */
function asOutage(error: unknown): Ending {
  if (!(error instanceof UnavailableError)) throw error;
  return { code: CloseCode.tokenRefused, reason: error.message.replace(/\.$/, ''), wasEstablished: false };
}
