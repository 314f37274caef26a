import type { Audience } from '../../collection';

/** That the collection is not in sync, and why. Each audience hears it once for each failure. */
export class OutOfSyncNotice {
  private texts: Partial<Record<Audience, string>> = {};

  raise(problem: string): void {
    this.texts = {
      model: `Tell the user that this collection is not in sync with their other devices. ${problem}`,
      user: 'This collection is not in sync with your other devices. Your reviews are kept here. Ask the assistant why.',
    };
  }

  clear(): void {
    this.texts = {};
  }

  take(audience: Audience): string | undefined {
    const text = this.texts[audience];
    delete this.texts[audience];
    return text;
  }
}
