import { isEqual } from 'es-toolkit';
import { UnavailableError } from '../../errors';
import type { Gate, RequestQueue } from './request-queue';
import { readMark, type Revisions } from './revisions';

const MOST_LOOKS = 8;

class StaleLook extends Error {}

/** Holds a write back until what it was decided on is known to be so still. */
export class LastLook<T> implements Gate {
  private found?: T;
  private readAt = 0;
  private looks = 0;

  constructor(
    private readonly queue: RequestQueue,
    private readonly revisions: Revisions,
    private readonly look: () => Promise<T>,
  ) {}

  async before<R>(write: (found: T) => Promise<R>): Promise<R> {
    for (;;) {
      this.found = await this.lookAgain();
      this.queue.gates.add(this);
      try {
        return await write(this.found);
      } catch (error) {
        if (!(error instanceof StaleLook)) throw error;
      } finally {
        this.passed();
      }
    }
  }

  isOpen(): boolean {
    return this.revisions.holdsSince(this.readAt);
  }

  async recheck(): Promise<void> {
    if (!isEqual(await this.lookAgain(), this.found)) throw new StaleLook();
  }

  passed(): void {
    this.queue.gates.delete(this);
  }

  private lookAgain(): Promise<T> {
    if (++this.looks > MOST_LOOKS) throw keepsChanging();
    this.readAt = readMark();
    return this.look();
  }
}

export const keepsChanging = (): UnavailableError =>
  new UnavailableError('The collection keeps changing, so this stopped. Try again shortly.');
