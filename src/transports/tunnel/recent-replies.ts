import { MIB } from '../../config/limits';
import type { RequestFrame } from './frames';
import { failure, OUTCOME_UNKNOWN, type Reply } from './messages';

/** A relay sends a call again only within its timeout. This covers clocks that differ. */
const MARGIN_MS = 60_000;
const MAX_KEPT_CHARACTERS = 16 * MIB;

/** Lets a relay ask again for a reply that was lost with a connection, without the call running twice. */
export class RecentReplies {
  private readonly replies = new Map<string, Promise<Reply>>();
  /** Of the replies that are kept whole, oldest first. */
  private readonly sizes = new Map<string, number>();
  private total = 0;

  constructor(private readonly maxCharacters = MAX_KEPT_CHARACTERS) {}

  once({ requestId, repeatable, timeoutMs = 0 }: RequestFrame, run: () => Promise<Reply>): Promise<Reply> {
    // Another relay may use an id again for a different call.
    if (!repeatable) return run();
    const known = this.replies.get(requestId);
    if (known) return known;

    const reply = run();
    this.replies.set(requestId, reply);
    void reply.then(({ body }) => this.keep(requestId, body.length, timeoutMs + MARGIN_MS));
    return reply;
  }

  private keep(id: string, size: number, ms: number): void {
    this.sizes.set(id, size);
    this.total += size;
    for (const oldest of this.sizes.keys()) {
      if (this.total <= this.maxCharacters) break;
      this.uncount(oldest);
      this.replies.set(oldest, DROPPED);
    }
    setTimeout(() => {
      this.uncount(id);
      this.replies.delete(id);
    }, ms).unref();
  }

  private uncount(id: string): void {
    this.total -= this.sizes.get(id) ?? 0;
    this.sizes.delete(id);
  }
}

const DROPPED = Promise.resolve(failure('internal', `The reply was lost on the way. ${OUTCOME_UNKNOWN}`));
