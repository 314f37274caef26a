import type { Collection, NoteType } from '../../collection';
import type { Change } from '../../journal';
import type { Pace } from '../../toolkit';
import type { MovingCard } from './moving-cards';
import type { NoteCopy } from './note-copier.service';
import type { Twins } from './twins';

export interface MoveRequest {
  from: Collection;
  query?: string;
  deckName?: string;
  pace: Pace;
  /** Absent in a dry run. */
  change?: Change;
}

export interface Moved {
  moved: number;
  /** Those that an earlier call has moved. */
  already: number;
  remaining: number;
  skipped: { cardId: number; reason: string }[];
  notCarried: { what: string; cards: number }[];
}

export interface Run extends MoveRequest {
  outcome: Moved;
  losses: string[];
  twins: Twins;
  typeFor(name: string): Promise<NoteType | undefined>;
  /** Of the source's due days, as `dayOffset` gives it. */
  offset: number | null;
}

export interface Transfer {
  source: MovingCard;
  note: NoteCopy;
  twin?: MovingCard;
  /** The twin has later reviews, so its schedule stays. */
  isAhead?: boolean;
  memory?: number[];
}

export type Copied = [Transfer, copy: MovingCard];
