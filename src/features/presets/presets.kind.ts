import { AnkiClient } from '../../anki';
import { defineKind, edits } from '../../journal';

/** The FSRS parameters of an options preset. */
export const presets = defineKind<AnkiClient, number, { parameters: number[] }>({
  ...{ name: 'presets', noun: 'options preset', place: AnkiClient, stage: 'leftovers' },

  async read(anki, presetIds) {
    return (await anki.call('fsrsParams', { presetIds })).map((parameters) => parameters && { parameters });
  },

  async restore(anki, steps) {
    await Promise.all(
      edits(steps).map(({ key, target }) =>
        anki.call('saveFsrsParams', { presetId: key, params: target.parameters }),
      ),
    );
  },
});
