import { Logger } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { homeFolder } from '../../../../config/home';
import type { Settings } from '../../../../config/settings';
import { ConfigError, messageOf, UnavailableError } from '../../../../errors';
import type { Call } from '../../../requests/link';
import { BridgeProcess, type BridgeReply } from './bridge-process';
import { type CollectionPath, OWN_FOLDER } from './collection-path';
import { enginePython, ownEnvironment, pinnedVersion } from './python';
import { TIMINGS } from './timings';

const START_TIMEOUT_MS = 60_000;

/** Keeps a bridge running: starts it on first use, replaces it when it dies, and frees the file when idle. */
export class Bridge {
  /** The step of the one-time setup that is under way. */
  setupStep?: string;
  private readonly logger = new Logger(Bridge.name);
  private readonly turn = new Mutex();
  private process?: BridgeProcess;
  private idleTimer?: NodeJS.Timeout;
  private stopped = false;

  constructor(
    private readonly settings: Settings,
    private readonly path: CollectionPath,
  ) {}

  /** Throws `LostReplyError` when the call may have run, and any other error only when it did not. */
  request(call: Call, timeoutMs = 0): Promise<BridgeReply> {
    return this.turn.runExclusive(async () => {
      clearTimeout(this.idleTimer);
      if (!this.process?.running) this.process = await this.start();
      const reply = await this.process.request(call, Math.max(timeoutMs, TIMINGS.hung));
      if (!this.stopped) this.idleTimer = setTimeout(() => void this.release(), TIMINGS.idle).unref();
      if (reply.fault) throw new UnavailableError(reply.error ?? undefined);
      return reply;
    });
  }

  /** Ends the process, and with it any request that takes more than a few seconds longer. */
  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.idleTimer);
    await this.process?.stop();
  }

  private async release(): Promise<void> {
    await this.turn.runExclusive(async () => {
      if (!this.process?.running) return;
      await this.process
        .request({ action: 'releaseCollection' }, TIMINGS.hung)
        .catch((error: unknown) => this.logger.warn(messageOf(error)));
    });
  }

  private async start(): Promise<BridgeProcess> {
    const python = await enginePython(this.settings, (step) => {
      this.setupStep = step;
      this.logger.log(step);
    }).finally(() => (this.setupStep = undefined));
    if (this.path.isOwn) await homeFolder(this.settings, OWN_FOLDER);
    if (this.stopped) throw new UnavailableError('The server is shutting down.');

    const bridge = (this.process = new BridgeProcess(python, this.path));
    const version = await bridge.request({ action: 'engineVersion' }, START_TIMEOUT_MS).then(
      ({ result }) => String(result),
      () => Promise.reject(this.unusable(python, bridge.lastWords)),
    );
    if (version.localeCompare(pinnedVersion(), 'en', { numeric: true }) < 0) {
      await bridge.stop();
      throw this.unusable(python, `it has anki ${version}, which is too old`);
    }
    return bridge;
  }

  private unusable(python: string, cause: string): ConfigError {
    const fix = this.settings.ankiPython
      ? `Install the engine there with "pip install anki==${pinnedVersion()}", or unset ANKI_PYTHON to have it set up for you.`
      : `Delete the folder ${ownEnvironment(this.settings)}, and it is set up again.`;
    return new ConfigError(`Anki's engine does not start with ${python} (${cause}). ${fix}`);
  }
}
