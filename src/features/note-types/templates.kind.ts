import { allOf, type Collection, findModel, ofNoteType } from '../../collection';
import { defineKind } from '../../journal';
import { STUDIED } from './blank-cards';
import { ONE_WAY_SYNC } from './rules';

type Key = { noteType: number; template: string };
type State = { name: string; Front: string; Back: string; 'studied cards': number };

/** A card template that is added. Removing it deletes its cards, so studying one of them counts as a change. */
export const cardTemplates = defineKind<Key, State>({
  ...{ name: 'cardTemplates', noun: 'card template', stage: 'fields', isEntangled: true },

  read: (collection, keys) => Promise.all(keys.map((key) => readTemplate(collection, key))),

  async restore(collection, steps, restoring) {
    for (const { key, current, target } of steps) {
      const model = await findModel(collection, key.noteType);
      if (!model || (current && target)) continue;
      restoring.warn(ONE_WAY_SYNC);
      const modelName = model.name;
      if (!target) await collection.call('modelTemplateRemove', { modelName, templateName: key.template });
      else
        await collection.call('modelTemplateAdd', {
          modelName,
          template: { Name: key.template, Front: target.Front, Back: target.Back },
        });
    }
  },
});

async function readTemplate(collection: Collection, { noteType, template }: Key): Promise<State | null> {
  const all = (await findModel(collection, noteType))?.tmpls ?? [];
  const found = all.find(({ name }) => name === template);
  if (!found) return null;
  const query = allOf(ofNoteType(noteType), `card:${all.indexOf(found) + 1}`, STUDIED);
  const studied = await collection.call('findCards', { query });
  return { name: template, Front: found.qfmt, Back: found.afmt, 'studied cards': studied.length };
}
