import type { Model } from '../../actions/note-types';
import { GET_OUR_ADDON, Refusal } from '../../refusal';
import type { Anki, Fallbacks } from '../actions/vocabulary';

/** The options of a field that AnkiConnect shows but cannot set. A new field has them all off. */
const BEYOND_REACH = {
  rtl: 'right-to-left direction',
  sticky: 'pinned input',
  plainText: 'HTML editor',
  collapsed: 'collapsed state',
  excludeFromSearch: 'exclusion from searches',
  preventDeletion: 'role in its note type',
};

export const fieldFallbacks: Fallbacks = {
  async fieldSettings(anki, { modelId, fieldName }) {
    const { model, field } = await findField(anki, modelId, fieldName);
    const { font, size, description } = field;
    const isSortField = model.flds[model.sortf ?? -1] === field;
    const isInBrowser = model.tmpls.some(({ bqfmt = '', bafmt = '' }) => (bqfmt + bafmt).includes(fieldName));
    const lost = [
      ...Object.entries(BEYOND_REACH).map(([option, words]) => field[option] && words),
      isSortField && 'role as the sort field',
      isInBrowser && "place in the browser's columns",
    ].filter(Boolean);
    return {
      ...{ options: { font, size, description }, isSortField, inBrowser: [] },
      shortfall:
        lost.length > 0
          ? `AnkiConnect cannot give a removed field back its ${lost.join(', or its ')}. ${GET_OUR_ADDON}`
          : undefined,
    };
  },

  async restoreFieldSettings(anki, { modelId, fieldName, settings: { options } }) {
    const { model, field } = await findField(anki, modelId, fieldName);
    const named = { modelName: model.name, fieldName };
    const differs = (option: string): boolean => option in options && options[option] !== field[option];
    const { font, size, description } = options;
    await Promise.all([
      differs('font') && anki.call('modelFieldSetFont', { ...named, font }),
      differs('size') && anki.call('modelFieldSetFontSize', { ...named, fontSize: size }),
      differs('description') && anki.call('modelFieldSetDescription', { ...named, description }),
    ]);
  },
};

async function findField(
  anki: Anki,
  modelId: number,
  fieldName: string,
): Promise<{ model: Model; field: Model['flds'][number] }> {
  const [model] = await anki.call('findModelsById', { modelIds: [modelId] });
  const field = model?.flds.find(({ name }) => name === fieldName);
  if (!model || !field) throw new Refusal(`field was not found: ${fieldName}`);
  return { model, field };
}
