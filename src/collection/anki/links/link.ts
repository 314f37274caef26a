import type { Audience } from '../../collection';
import { Link } from '../../requests/link';

/** AnkiConnect closes each connection. After a pause, it may be another Anki or add-on that answers. */
export const CONNECTION_IDLE_MS = 60_000;

/** How a collection stands to its sync server. One that does not sync is `alone`. */
export type Standing = 'alone' | 'current' | 'behind';

export interface AddonVersions {
  version: string;
  anki: string;
}

/** A way to reach a collection. */
export abstract class AnkiLink extends Link {
  readonly name = 'Anki';

  /** Where the collection is, for people. It holds no secret. */
  abstract readonly address: string;
  /** Fetches what other devices have done, where that is up to the link, so that a write acts on no stale copy. */
  catchUp?(): Promise<Standing>;

  /** Whether desktop Anki's profile is logged in to sync, where the link knows without asking. */
  get isLoggedIn(): boolean | undefined {
    return undefined;
  }

  /** Looks again for the best way to the collection. True when that is another than before. */
  choose?(): Promise<boolean>;

  /** The versions of our add-on and its Anki, while that is the way. */
  get addon(): AddonVersions | undefined {
    return undefined;
  }

  /** Runs the requests of one writing tool call, which all go the same way. */
  asOneWrite<T>(work: () => Promise<T>): Promise<T> {
    return work();
  }

  /** Slow work of the link's own that a call may be waiting for, in words for a progress message. */
  activity(): string | undefined {
    return undefined;
  }

  /** Something that went wrong in the background, which the user should hear of. Each audience gets it once. */
  takeNotice?(audience: Audience): string | undefined;
}
