import { isEqual } from 'es-toolkit';
import {
  Collection,
  findModel,
  type Model,
  type NoteType,
  ofNoteType,
  type Templates,
} from '../../collection';
import {
  type Change,
  defineKind,
  type Edit,
  edits,
  keysOf,
  type Named,
  type Parts,
  partsNamed,
  type Restoring,
  valuesNamed,
  withStates,
} from '../../journal';
import { quoteAll } from '../../toolkit';
import { generatedCards } from '../cards';
import { ONE_WAY_SYNC } from './rules';

type State = Parts & { name: string; styling: string; fields: string[] };
type TypeEdit = Edit<number, State>;

/** A note type's styling and templates, and the names and order of its fields. */
export const noteTypes = defineKind<number, State>({
  ...{ name: 'noteTypes', noun: 'note type', stage: 'note types', isEntangled: true },

  read: (collection, ids) => Promise.all(ids.map(async (id) => stateOf(await findModel(collection, id)))),

  async restore(collection, steps, restoring) {
    for (const step of edits(steps)) {
      const { current, target } = step;
      const { name } = current;
      if (!isEqual(current.fields, target.fields)) await restoreFields(collection, step, restoring);
      if (current.styling !== target.styling) {
        await collection.call('updateModelStyling', { model: { name, css: target.styling } });
      }
      const templates = templatesIn(target);
      if (!isEqual(templatesIn(current), templates))
        await collection.call('restoreTemplates', { name, templates });
    }
  },
});

/** A note type that is created or removed. Not even a forced undo removes one that a note uses. */
export const wholeTypes = defineKind<number, State, string>({
  ...{ name: 'wholeNoteTypes', noun: 'note type', stage: 'leftovers' },

  read: (collection, ids, backup) =>
    Promise.all(
      ids.map(async (modelId) => {
        const state = stateOf(await findModel(collection, modelId));
        if (state && backup) backup.keep(modelId, await collection.call('exportModel', { modelId }));
        return state;
      }),
    ),

  async locate(collection, things) {
    if (things.every(({ key }) => key > 0)) return things;
    const ids = await collection.call('modelNamesAndIds');
    const located = things.map((thing) =>
      thing.key > 0 ? thing : { ...thing, key: ids[thing.kept ?? ''] ?? 0 },
    );
    const removable = await collection.call('removableModels', { modelIds: keysOf(located).filter(Boolean) });
    return located.filter((thing) => things.includes(thing) || removable.includes(thing.key));
  },

  align: (thing, { name }) => withStates(thing, (state) => ({ ...state, name })),

  async restore(collection, steps, restoring) {
    for (const { key: modelId, target, kept = '' } of steps) {
      // Its notes may have brought it back already.
      if (target && !(await findModel(collection, modelId)))
        await collection.call('restoreModel', { definition: kept });
      if (target) continue;
      const isRemoved = await collection.call('removeModel', { modelId });
      if (!isRemoved) restoring.warn('A note type is removed only when no note uses it.');
      else if (collection.can('sync')) restoring.warn(ONE_WAY_SYNC);
    }
  },
});

/** Note types that are about to be created. Until they have ids, each has a negative one. */
export const expectedTypes = (names: string[]): (Named & { kept: string })[] =>
  names.map((name, i) => ({ kind: wholeTypes.name, key: -1 - i, kept: name }));

/** Records new note types where an undo can remove them, and says what that undo would do. */
export async function recordNewTypes(
  collection: Collection,
  types: Record<string, number>,
  change: Change,
): Promise<void> {
  const names = quoteAll(Object.keys(types));
  if (!names) return;
  const removable = await collection.call('removableModels', { modelIds: Object.values(types) });
  change.added(wholeTypes.of(removable));
  if (!collection.can('sync')) return;
  change.warn(
    removable.length > 0
      ? `Undoing removes the note type ${names} if it is unused, which forces a one-way sync.`
      : `An undo leaves the note type ${names}, which AnkiConnect cannot remove.`,
  );
}

/** What an edit of a note type touches. Anki may generate cards. */
export function editedType({ id }: NoteType): Named[] {
  return [...noteTypes.of([id]), ...generatedCards.of([ofNoteType(id)])];
}

function stateOf(model?: Model): State | null {
  if (!model) return null;
  const templates = partsNamed(
    'template',
    model.tmpls.map(({ name, qfmt, afmt }) => [name, { Front: qfmt, Back: afmt }]),
  );
  return { name: model.name, styling: model.css, fields: model.flds.map(({ name }) => name), ...templates };
}

const templatesIn = (state: State): Templates => Object.fromEntries(valuesNamed('template', state));

/** Renames and reorders. Adding and removing is left to `fields`, which has kept the content. */
async function restoreFields(collection: Collection, step: TypeEdit, restoring: Restoring): Promise<void> {
  const { current, target, written } = step;
  const modelName = current.name;
  const namesNow = (): Promise<string[]> => collection.call('modelFieldNames', { modelName });

  const names = await namesNow();
  const writtenNames = written.fields?.length === target.fields.length ? written.fields : [];
  for (const [i, oldFieldName] of writtenNames.entries()) {
    const newFieldName = target.fields[i] ?? oldFieldName;
    if (
      !target.fields.includes(oldFieldName) &&
      names.includes(oldFieldName) &&
      !names.includes(newFieldName)
    ) {
      await collection.call('modelFieldRename', { modelName, oldFieldName, newFieldName });
    }
  }

  let order = await namesNow();
  for (const [index, fieldName] of target.fields.filter((name) => order.includes(name)).entries()) {
    if (order[index] === fieldName) continue;
    restoring.warn(ONE_WAY_SYNC);
    [, order] = await Promise.all([
      collection.call('modelFieldReposition', { modelName, fieldName, index }),
      namesNow(),
    ]);
  }
}
