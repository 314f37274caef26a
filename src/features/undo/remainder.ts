import { Injectable } from '@nestjs/common';
import { type ChangeRecord, type Parts, Records, type Thing, type Verdict } from '../../journal';

const KEPT_MS = 5 * 60_000;

export type Judged = Thing & Verdict & { current: Parts | null };

interface Rest {
  /** With only the things that have to be judged again. */
  record: ChangeRecord;
  /** Each is checked again in its step, so it needs no reading before that. */
  judged: Judged[];
  force: boolean;
  /** The undo that stopped. */
  undoId: string;
}

/** What a long undo had still to do. Without it, each repeated call would read the whole change again. */
@Injectable()
export class Remainder {
  private rest?: Rest;
  private expiry?: NodeJS.Timeout;

  constructor(private readonly records: Records) {}

  keep(rest: Rest | undefined): void {
    this.rest = rest;
    clearTimeout(this.expiry);
    if (rest) this.expiry = setTimeout(() => this.keep(undefined), KEPT_MS).unref();
  }

  /** Only while no other change has followed, which might have undone the part that was done. */
  async of(id: string, force: boolean): Promise<Rest | undefined> {
    const { rest } = this;
    if (rest?.record.id !== id || rest.force !== force) return undefined;
    return (await this.records.ids())[0] === rest.undoId ? rest : undefined;
  }
}
