import type { Change } from '../history/change';
import type { Pace } from './pace';

export interface ImportRequest {
  path?: string;
  text?: string;
  deckName?: string;
  modelName?: string;
  tags?: string[];
  dryRun?: boolean;
}

/** One import under way. */
export interface ImportJob extends ImportRequest {
  tags: string[];
  pace: Pace;
  /** Absent in a dry run. */
  change?: Change;
}
