import type { Call, Link, Outcome } from './link';

/** With no revision to go by, a read vouches only for a write that follows it within this time. */
const FRESH_MS = 1000;
/** The words of the `revision` action. */
export const CHANGED = 'the collection has changed';

export const READ_REVISION: Call = { action: 'revision' };

/** To any collection, since one change may span two. */
let requestsSent = 0;

/** Take it before a read, to ask `holdsSince` later. */
export const readMark = (): number => requestsSent + 1;

/**
 * Tells whether what was read still holds. Our Python actions and the store give a revision, which moves with any change
 * to the collection. AnkiConnect gives none, so there the user may have been at work before any request.
 */
export class Revisions {
  /** On while a change is made. Other requests go as they are. */
  isFollowing = false;
  /** Whether the link checks the revision in one operation with the write, going by its last reply. */
  isExact = false;
  /** The latest request before which someone else may have written. */
  private lastDoubt = 0;
  private revision?: unknown;
  private lastReply = 0;

  constructor(readonly link: Link) {}

  holdsSince(mark: number): boolean {
    return this.lastDoubt <= mark && (this.isExact || Date.now() - this.lastReply < FRESH_MS);
  }

  /** With `ifUnchanged`, none of the calls runs if someone else has written since the previous request. */
  async send(calls: Call[], timeoutMs: number, ifUnchanged: boolean): Promise<Outcome[] | 'changed'> {
    const [request, expected] = [++requestsSent, this.revision];
    this.revision = undefined;
    let isSame = false;
    try {
      if (!this.isFollowing || !this.link.hasOurActions) return await this.link.send(calls, timeoutMs);
      const check = ifUnchanged ? { ...READ_REVISION, params: { expected } } : READ_REVISION;
      const [first, ...outcomes] = await this.link.send([check, ...calls, READ_REVISION], timeoutMs);
      if (first?.error === CHANGED) return 'changed';

      this.revision = outcomes.pop()?.result;
      isSame = expected !== undefined && first?.result === expected;
      return outcomes;
    } finally {
      this.isExact = this.revision !== undefined;
      if (!isSame) this.lastDoubt = request;
      this.lastReply = Date.now();
    }
  }
}
