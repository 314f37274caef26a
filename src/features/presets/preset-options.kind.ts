import type { Preset } from '../../collection';
import { defineKind, edits, type Parts } from '../../journal';

/** The options of a preset that `set_deck_options` changes, as Anki stores them. */
export const presetOptions = defineKind<number, PresetParts>({
  ...{ name: 'presetOptions', noun: 'options preset', stage: 'decks' },

  async read(collection, keys) {
    const all = await collection.call('allPresets');
    return keys
      .map((key) => all.find((preset) => preset.id === key))
      .map((preset) => (preset ? partsOf(preset) : null));
  },

  async restore(collection, steps) {
    const all = await collection.call('allPresets');
    for (const { key, target } of edits(steps)) {
      const now = all.find((preset) => preset.id === key);
      if (now) await collection.call('savePreset', { preset: withParts(now, target) });
    }
  },
});

interface PresetParts extends Parts {
  name: string;
  'new cards a day': number;
  'reviews a day': number;
  'learning steps': number[];
  'relearning steps': number[];
  'desired retention': number;
  'maximum interval': number;
  burying: [isNew: boolean, review: boolean, learning: boolean];
}

function partsOf(preset: Preset): PresetParts {
  return {
    name: preset.name,
    'new cards a day': preset.new.perDay,
    'reviews a day': preset.rev.perDay,
    'learning steps': preset.new.delays,
    'relearning steps': preset.lapse.delays,
    'desired retention': preset.desiredRetention,
    'maximum interval': preset.rev.maxIvl,
    burying: [preset.new.bury, preset.rev.bury, preset.buryInterdayLearning],
  };
}

function withParts(preset: Preset, parts: PresetParts): Preset {
  const [buryNew, buryReviews, buryInterdayLearning] = parts.burying;
  return {
    ...{ ...preset, buryInterdayLearning, desiredRetention: parts['desired retention'] },
    new: { ...preset.new, perDay: parts['new cards a day'], delays: parts['learning steps'], bury: buryNew },
    rev: {
      ...preset.rev,
      perDay: parts['reviews a day'],
      maxIvl: parts['maximum interval'],
      bury: buryReviews,
    },
    lapse: { ...preset.lapse, delays: parts['relearning steps'] },
  };
}
