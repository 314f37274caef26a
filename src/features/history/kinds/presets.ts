import type { AnkiClient } from '../../../anki/client/anki-client';
import { edits, type Kind } from '../things';

/** The FSRS parameters of an options preset. Only the bridge changes them. */
export function presets(anki: AnkiClient): Kind<number, { parameters: number[] }> {
  return {
    noun: 'options preset',

    async read(presetIds) {
      const found = await anki.call('fsrsParams', { presetIds });
      return found.map((parameters) => parameters && { parameters });
    },

    async restore(steps) {
      await Promise.all(
        edits(steps).map(({ key, target }) =>
          anki.call('saveFsrsParams', { presetId: key, params: target.parameters }),
        ),
      );
    },
  };
}
