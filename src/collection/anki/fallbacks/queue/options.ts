import { z } from 'zod';

const choice = z.number().catch(0);
const flag = z.boolean().catch(false);
const burying = z.object({ bury: flag }).catch({ bury: false });

// A filtered deck has none of these keys. For each choice, 0 is Anki's default.
const preset = z.object({
  dyn: flag,
  newMix: choice,
  interdayLearningMix: choice,
  reviewOrder: choice,
  newGatherPriority: choice,
  newSortOrder: choice,
  new: burying,
  rev: burying,
  buryInterdayLearning: flag,
});

const NEW_SORT = { byTemplate: 0, asGathered: 1 };

/** The deck options that shape the queue. */
export interface StudyOptions {
  newMix: number;
  dayLearningMix: number;
  sortsByTemplate: boolean;
  /** Whether the order is one that we can work out. The others need values that the add-on does not give. */
  isKnownOrder: boolean;
  /** Which kinds of card are held back when another card of their note is queued. */
  buries: { dayLearning: boolean; reviews: boolean; newCards: boolean };
}

export function studyOptions(config: object | false): StudyOptions {
  const options = preset.parse(config || {});
  return {
    newMix: options.newMix,
    dayLearningMix: options.interdayLearningMix,
    sortsByTemplate: !options.dyn && options.newSortOrder === NEW_SORT.byTemplate,
    isKnownOrder:
      options.reviewOrder === 0 &&
      options.newGatherPriority === 0 &&
      options.newSortOrder <= NEW_SORT.asGathered,
    buries: {
      dayLearning: options.buryInterdayLearning,
      reviews: options.rev.bury,
      newCards: options.new.bury,
    },
  };
}
