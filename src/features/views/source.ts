import type { Type } from '@nestjs/common';
import type { Settings } from '../../config/settings';
import type { Toolset } from '../../config/variables';
import type { Place } from '../../journal';
import type { Plan } from '../../toolkit';
import type { Grade, Replies, RequestFor, Scope, Source } from './protocol';

const TOOLSETS_OF: Record<Source, Toolset[]> = { anki: ['review', 'anki'], store: ['store'] };

export const STUDY_TOOLSETS = Object.values(TOOLSETS_OF).flat();

/** What has become of a card since it was shown, so that it takes no rating. */
export type Unrated = 'rated' | 'suspended' | 'buried' | 'deleted';

/** A place that holds cards, as the view needs it. */
export interface CardSource {
  decks(): Promise<Replies['decks']['decks']>;
  next(request: RequestFor<'next'>): Promise<Replies['next']>;
  answer(request: RequestFor<'answer'>): Promise<Replies['answer']>;
  readonly place: Type<Place>;
  nextDue(scope: Scope): Promise<string | undefined>;
  /** The rating that the log has after the card's first `reps`. */
  gradeAfter(request: RequestFor<'rated'>): Promise<Grade | undefined>;
  planRating(request: RequestFor<'rate'>): Promise<Plan<object> | Unrated>;
  planSuspension(request: RequestFor<'suspend'>): Promise<Plan<object>>;
}

/** The places that `--toolsets` lets the view reach, Anki first. */
export function sourcesOf({ toolsets }: Settings): Source[] {
  return (['anki', 'store'] as const).filter((source) =>
    toolsets.some((chosen) => chosen === 'all' || TOOLSETS_OF[source].includes(chosen)),
  );
}

export function offersStudy(settings: Settings): boolean {
  return sourcesOf(settings).length > 0;
}
