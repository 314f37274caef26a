import { defineKind, edits } from '../../journal';

/** The FSRS parameters of an options preset. */
export const presets = defineKind<number, { parameters: number[] }>({
  ...{ name: 'presets', noun: 'options preset', stage: 'leftovers' },

  async read(collection, presetIds) {
    return (await collection.call('fsrsParams', { presetIds })).map(
      (parameters) => parameters && { parameters },
    );
  },

  async restore(collection, steps) {
    await Promise.all(
      edits(steps).map(({ key, target }) =>
        collection.call('saveFsrsParams', { presetId: key, params: target.parameters }),
      ),
    );
  },
});
