import { randomUUID } from 'node:crypto';
import { isEqual } from 'es-toolkit';
import type { Model } from '../actions/note-types';
import type { Anki, Fallbacks } from '../actions/vocabulary';

export const noteTypeFallbacks: Fallbacks = {
  async findModelsByName(anki, { modelNames }) {
    const ids = await anki.call('modelNamesAndIds');
    return Promise.all(modelNames.map((name) => assemble(anki, ids[name] ?? 0, name)));
  },

  async findModelsById(anki, { modelIds }) {
    const all = Object.entries(await anki.call('modelNamesAndIds'));
    const wanted = all.filter(([, id]) => modelIds.includes(id));
    return Promise.all(wanted.map(([name, id]) => assemble(anki, id, name)));
  },

  /** A blank back is written as a marker, which is then replaced with nothing. */
  async restoreTemplates(anki, { name, templates: wanted }) {
    const marker = randomUUID();
    const templates = Object.fromEntries(
      Object.entries(wanted).map(([card, { Front, Back }]) => [card, { Front, Back: Back || marker }]),
    );
    await Promise.all([
      anki.call('updateModelTemplates', { model: { name, templates } }),
      !isEqual(templates, wanted) &&
        anki.call('findAndReplaceInModels', { modelName: name, findText: marker, replaceText: '' }),
    ]);
  },
};

async function assemble(anki: Anki, id: number, modelName: string): Promise<Model> {
  const [fields, { css }, sides] = await Promise.all([
    anki.call('modelFieldNames', { modelName }),
    anki.call('modelStyling', { modelName }),
    anki.call('modelTemplates', { modelName }),
  ]);
  const tmpls = Object.entries(sides).map(([name, { Front, Back }]) => ({ name, qfmt: Front, afmt: Back }));
  const type = Number(tmpls.some(({ qfmt }) => qfmt.includes('cloze:')));
  return { id, name: modelName, type, css, flds: fields.map((name) => ({ name })), tmpls };
}
