import { allOf, type Anki, AnkiClient, findModel, ofNoteType } from '../../anki';
import { defineKind } from '../../journal';
import { STUDIED } from './blank-cards';
import { ONE_WAY_SYNC } from './rules';

type Key = { noteType: number; template: string };
type State = { name: string; Front: string; Back: string; 'studied cards': number };

/** A card template that is added. Removing it deletes its cards, so studying one of them counts as a change. */
export const cardTemplates = defineKind<AnkiClient, Key, State>({
  ...{ name: 'cardTemplates', noun: 'card template', place: AnkiClient, stage: 'fields', isEntangled: true },

  read: (anki, keys) => Promise.all(keys.map((key) => readTemplate(anki, key))),

  async restore(anki, steps, restoring) {
    for (const { key, current, target } of steps) {
      const model = await findModel(anki, key.noteType);
      if (!model || (current && target)) continue;
      restoring.warn(ONE_WAY_SYNC);
      const modelName = model.name;
      if (!target) await anki.call('modelTemplateRemove', { modelName, templateName: key.template });
      else
        await anki.call('modelTemplateAdd', {
          modelName,
          template: { Name: key.template, Front: target.Front, Back: target.Back },
        });
    }
  },
});

async function readTemplate(anki: Anki, { noteType, template }: Key): Promise<State | null> {
  const all = (await findModel(anki, noteType))?.tmpls ?? [];
  const found = all.find(({ name }) => name === template);
  if (!found) return null;
  const query = allOf(ofNoteType(noteType), `card:${all.indexOf(found) + 1}`, STUDIED);
  const studied = await anki.call('findCards', { query });
  return { name: template, Front: found.qfmt, Back: found.afmt, 'studied cards': studied.length };
}
