import type { Scripts } from '../../src/features/views/protocol';

const KEY = 'ankimcp-scripts-1';

/**
 * The note types whose scripts the user has turned on. Kept in the browser and never told to the server,
 * so that no tool call can turn any on.
 */
export class Consent {
  private readonly allowed = new Set(withStorage((storage) => storage.getItem(KEY))?.split(' '));

  allows(scripts: Scripts | undefined): boolean {
    return scripts !== undefined && this.allowed.has(scripts.fingerprint);
  }

  set({ fingerprint }: Scripts, isAllowed: boolean): void {
    if (isAllowed) this.allowed.add(fingerprint);
    else this.allowed.delete(fingerprint);
    withStorage((storage) => storage.setItem(KEY, [...this.allowed].join(' ')));
  }
}

/** Many chats give a view no storage. The choice then lasts as long as the view. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
