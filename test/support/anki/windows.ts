import type { Params } from './types';

/** What the user has going on in Anki, which the rewritten add-on minds. A test sets these. */
export class Windows {
  /** A Browse or Edit window is open, on a note of this type. */
  editing?: string;
  /** The note in the Add window. */
  draft?: Params;
  /** The card that Anki's reviewer shows. */
  reviewing?: number;
  /** How long a call waits for a sync before it fails. */
  patienceMs = 30_000;
  /** Carries out `sync`, for a profile that is logged in. */
  sync?: () => Promise<void>;
  /** Makes `sync` ask which side to keep, and wait until `endSync`. */
  needsOneWaySync = false;
  /** Settles when the sync under way ends. */
  syncing?: Promise<void>;
  private finish?: () => void;

  get hasEditor() {
    return Boolean(this.editing ?? this.draft);
  }

  startSync() {
    return (this.syncing ??= new Promise<void>((finish) => (this.finish = finish)));
  }

  endSync() {
    this.finish?.();
    this.syncing = undefined;
    this.needsOneWaySync = false;
  }
}
