import type { Model } from '../actions/note-types';
import type { Anki, Fallbacks } from '../actions/vocabulary';
import { AnkiError } from '../client/anki-error';
import { noteIds } from '../search';

/** For actions that only AnkiConnect's older releases lack. These are tried first. */
export const OLDER_RELEASES: Fallbacks = {
  /** The link to AnkiConnect answers this one itself, so only the other links lack it. */
  ankiConnectRelease: () => Promise.resolve(null),
  getActiveProfile: () => Promise.resolve(null),
  guiSelectCard: (anki, { card }) => anki.call('guiSelectNote', { note: card }),
  guiEditNote: (anki, { note }) => anki.call('guiBrowse', { query: noteIds([note]) }).then(() => 'browser'),

  /** They take no search. */
  async notesInfo(anki, params) {
    if (!('query' in params)) throw new AnkiError('unsupported action');
    return anki.call('notesInfo', { notes: await anki.call('findNotes', params) });
  },

  /** They give no reason, but a note that has passed our checks can only be a duplicate. */
  async canAddNotesWithErrorDetail(anki, params) {
    const verdicts = await anki.call('canAddNotes', params);
    return verdicts.map((canAdd) => ({ canAdd, error: 'cannot create note because it is a duplicate' }));
  },

  async findModelsByName(anki, { modelNames }) {
    const ids = await anki.call('modelNamesAndIds');
    return Promise.all(modelNames.map((name) => assemble(anki, ids[name] ?? 0, name)));
  },

  async findModelsById(anki, { modelIds }) {
    const all = Object.entries(await anki.call('modelNamesAndIds'));
    const wanted = all.filter(([, id]) => modelIds.includes(id));
    return Promise.all(wanted.map(([name, id]) => assemble(anki, id, name)));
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
