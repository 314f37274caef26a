import { uniqBy } from 'es-toolkit';
import type { DeckRecord, Preset } from '../../collection';
import { count } from '../../toolkit';
import { type DeckOptions, findPreset, optionsInForce } from '../presets';

const REVIEWS_PER_NEW_CARD = 10;
const RETENTION = { low: 0.8, high: 0.95, usual: 0.9 };
const SHORT_MAXIMUM_DAYS = 180;

export interface PresetFinding {
  preset: string;
  deck: string;
  problem: string;
  /** The arguments of `set_deck_options` that mend it. */
  set: Partial<DeckOptions> & { scope: 'deck' | 'preset' };
}

/** Options that work against the learner. A fault of a preset is named once, with the first of its decks. */
export function presetFindings(
  all: DeckRecord[],
  known: Preset[],
  isFsrsOn: boolean | null,
): PresetFinding[] {
  const findings = all
    .filter(({ preset }) => preset !== null)
    .flatMap((record) => {
      const preset = findPreset(record, known);
      const ofPreset = faultsOf(optionsInForce(preset), isFsrsOn).map(([problem]) => problem);
      return faultsOf(optionsInForce(preset, record.own), isFsrsOn).map(([problem, set]): PresetFinding => {
        return {
          preset: preset.name,
          deck: record.name,
          problem,
          set: { ...set, scope: ofPreset.includes(problem) ? 'preset' : 'deck' },
        };
      });
    });
  return uniqBy(
    findings,
    ({ preset, deck: name, problem, set }) => `${set.scope === 'preset' ? preset : name} ${problem}`,
  );
}

function faultsOf(
  options: DeckOptions,
  isFsrsOn: boolean | null,
): [problem: string, mend: Partial<DeckOptions>][] {
  const {
    new_per_day: fresh,
    reviews_per_day: reviews,
    desired_retention: retention,
    max_interval: longest,
  } = options;
  const needed = Math.min(9999, fresh * REVIEWS_PER_NEW_CARD);
  const faults: [string, Partial<DeckOptions>][] = [];
  // The highest limit stands for none, and then the user decides how many new cards there are.
  if (reviews < needed && fresh < 9999)
    faults.push([
      `${fresh} new cards a day outgrow a limit of ${reviews} reviews.`,
      { reviews_per_day: needed },
    ]);
  if (longest < SHORT_MAXIMUM_DAYS)
    faults.push([`No card may wait over ${count(longest, 'day')}.`, { max_interval: 36_500 }]);
  if (isFsrsOn !== false && (retention < RETENTION.low || retention > RETENTION.high)) {
    const cost = retention > RETENTION.high ? 'multiplies the reviews' : 'means much relearning';
    faults.push([`A desired retention of ${retention} ${cost}.`, { desired_retention: RETENTION.usual }]);
  }
  for (const [option, usual] of [
    ['learning_steps', '1m 10m'],
    ['relearning_steps', '10m'],
  ] as const) {
    if (isFsrsOn && options[option].includes('d'))
      faults.push([`${option} of a day or more get in the way of FSRS.`, { [option]: usual }]);
  }
  return faults;
}
