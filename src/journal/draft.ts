import { Mutex } from 'async-mutex';
import { MIB } from '../config/limits';
import type { Settings } from '../config/settings';
import { ConfigError } from '../errors';
import type { ChangeRecord, Records } from './records';
import type { Thing } from './things';

/** What is on disk of a change that is under way: its record and its backups. */
export class Draft {
  /** Of the record, in bytes. 0 while there is none. */
  size = 0;
  private hasBackups = false;
  /** Two first saves at once could leave the one that knows less. */
  private readonly turn = new Mutex();

  constructor(
    private readonly id: string,
    private readonly records: Records,
    private readonly settings: Settings,
    /** Whether states that a write may destroy must survive a power cut. */
    private readonly isFlushed: boolean,
  ) {}

  /** Adds things to the unfinished record. `whole` gives that record, for when there is none yet. */
  add(things: Thing[], whole: () => ChangeRecord): Promise<void> {
    return this.turn.runExclusive(() =>
      this.size === 0 ? this.save(whole()) : this.records.append(this.id, things, this.mustFlush(things)),
    );
  }

  async save(record: ChangeRecord): Promise<void> {
    this.size = await this.records.save(record, this.mustFlush(record.things));
  }

  backupFolder(): Promise<string> {
    this.hasBackups = true;
    return this.records.folder(this.id);
  }

  async requireRoom(): Promise<void> {
    const { journalMegabytes } = this.settings;
    const bytes = this.size + (this.hasBackups ? await this.records.bytesOfBackups(this.id) : 0);
    if (bytes <= journalMegabytes * MIB) return;
    throw new ConfigError(
      `The change was not made, because what an undo needs would take more than ANKIMCP_JOURNAL_MB (${journalMegabytes}). Raise that setting, or make the change in parts.`,
    );
  }

  async discard(): Promise<void> {
    if (this.size > 0 || this.hasBackups) await this.records.remove(this.id);
    this.size = 0;
  }

  private mustFlush(things: Thing[]): boolean {
    return this.isFlushed && things.some(({ before }) => before);
  }
}
