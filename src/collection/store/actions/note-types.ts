import { sortBy } from 'es-toolkit';
import { sql } from 'kysely';
import { asStored, sameName } from '../../names';
import { typeNamed } from '../notes';
import { refusal, type Session, type StoredType } from '../session';
import { DEFAULT_CSS } from '../stock';
import type { Operations } from './operations';

const sortedTypes = ({ catalogue }: Session): StoredType[] =>
  sortBy([...catalogue.types.values()], [({ name }) => name.toLowerCase()]);

function typeWithId({ catalogue }: Session, id: number): StoredType {
  const type = catalogue.types.get(id);
  if (!type) throw refusal(`model was not found: ${id}`);
  return type;
}

export const noteTypeOperations: Operations = {
  modelNames: (session) => sortedTypes(session).map(({ name }) => name),
  modelNamesAndIds: (session) => Object.fromEntries(sortedTypes(session).map(({ id, name }) => [name, id])),
  findModelsByName: (session, { modelNames }) => modelNames.map((name) => typeNamed(session, name)),
  findModelsById: (session, { modelIds }) => modelIds.map((id) => typeWithId(session, id)),
  modelFieldNames: (session, { modelName }) => typeNamed(session, modelName).flds.map(({ name }) => name),
  modelStyling: (session, { modelName }) => ({ css: typeNamed(session, modelName).css }),

  async createModel(session, { modelName, inOrderFields, cardTemplates, css = DEFAULT_CSS, isCloze }) {
    if (sortedTypes(session).some(({ name }) => sameName(name, modelName)))
      throw refusal('Model name already exists');
    const id = session.newId();
    await session.list('types', {
      ...{ id, name: asStored(modelName), type: Number(isCloze), css, sortf: 0 },
      flds: inOrderFields.map((name) => ({ name: asStored(name) })),
      tmpls: cardTemplates.map(({ Name, Front, Back }) => ({ name: Name, qfmt: Front, afmt: Back })),
    });
    return { id };
  },

  removableModels: ({ catalogue }, { modelIds }) => modelIds.filter((id) => catalogue.types.has(id)),

  async removeModel(session, { modelId }) {
    const isUsed =
      (await session.ids(sql`select id from ankimcp_notes where mid = ${modelId} limit 1`)).length > 0;
    if (!isUsed) await session.unlist('types', modelId);
    return !isUsed;
  },

  exportModel: (session, { modelId }) => JSON.stringify(typeWithId(session, modelId)),
  restoreModel: (session, { definition }) => session.list('types', JSON.parse(definition) as StoredType),
};
