import type { OnApplicationShutdown } from '@nestjs/common';
import { keepHeapSmall } from '../../../../config/heap';
import type { Settings } from '../../../../config/settings';
import type { Audience } from '../../../collection';
import type { Call, Outcome } from '../../../requests/link';
import type { Direction } from '../../actions/sync';
import { AnkiLink, type Standing } from '../link';
import { Bridge } from './bridge';
import { collectionPath } from './collection-path';
import { Syncer } from './syncer';

/** The actions that this side of the link carries out. */
const SYNCS = ['sync', 'syncOneWay'];

/** A collection file, through Anki's own engine in a Python process. */
export class EngineLink extends AnkiLink implements OnApplicationShutdown {
  readonly address: string;
  readonly hasOurActions = true;
  private readonly bridge: Bridge;
  private readonly syncer: Syncer;

  constructor(settings: Settings) {
    super();
    const path = collectionPath(settings);
    this.address = path.file;
    this.bridge = new Bridge(settings, path);
    this.syncer = new Syncer(this.bridge, settings);
    keepHeapSmall();
  }

  override activity(): string | undefined {
    return this.bridge.setupStep ?? this.syncer.activity;
  }

  override catchUp(): Promise<Standing> {
    return this.syncer.beforeWrite();
  }

  override takeNotice(audience: Audience): string | undefined {
    return this.syncer.notice.take(audience);
  }

  /** A sync goes after the calls that travel with it. It reports its failure in its result. */
  async send(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    const others = calls.filter(({ action }) => !SYNCS.includes(action));
    const outcomes = others.length > 0 ? await this.sendBatch(others, timeoutMs) : [];
    for (const [index, { action, params }] of calls.entries()) {
      if (SYNCS.includes(action)) {
        const { direction } = (params ?? {}) as { direction?: Direction };
        outcomes.splice(index, 0, { result: await this.syncer.syncNow(direction), error: null });
      }
      const outcome = outcomes[index];
      if (action === 'engineStatus' && outcome?.result)
        Object.assign(outcome.result, { sync: this.syncer.state });
    }
    return outcomes;
  }

  async onApplicationShutdown(): Promise<void> {
    await this.syncer.stop();
    await this.bridge.stop();
  }

  private async sendBatch(actions: Call[], timeoutMs: number): Promise<Outcome[]> {
    await this.syncer.beforeCall();
    const { result, error, wrote } = await this.bridge
      .request({ action: 'multi', params: { actions } }, timeoutMs)
      .catch((failure: unknown) => {
        this.syncer.afterFailedCall();
        throw failure;
      });
    if (wrote) this.syncer.afterWrite();
    return error === null ? (result as Outcome[]) : actions.map(() => ({ result: null, error }));
  }
}
