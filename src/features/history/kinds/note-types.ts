import { randomUUID } from 'node:crypto';
import type { Templates } from '../../../anki/actions/note-types';
import type { AnkiClient } from '../../../anki/client/anki-client';
import { onAnkiError } from '../../../anki/client/anki-error';
import { ONE_WAY_SYNC } from '../../note-types/field-rules';
import { same } from '../compare';
import { type Edit, edits, type Kind, type Parts, partsNamed, type Restoring, valuesNamed } from '../things';

type State = Parts & { styling: string; fields: string[] };
type TypeEdit = Edit<string, State, unknown>;

/** A note type's styling and templates, and the names and order of its fields. */
export function noteTypes(anki: AnkiClient): Kind<string, State> {
  return {
    noun: 'note type',

    read: (names) => Promise.all(names.map((name) => readNoteType(anki, name))),

    async restore(steps, restoring) {
      for (const step of edits(steps)) {
        const { key: name, current, target } = step;
        if (!same(current.fields, target.fields)) await restoreFields(anki, step, restoring);
        if (current.styling !== target.styling) {
          await anki.call('updateModelStyling', { model: { name, css: target.styling } });
        }
        const templates = templatesIn(target);
        if (!same(templatesIn(current), templates)) await restoreTemplates(anki, name, templates);
      }
    },
  };
}

/** By actions that every release of the add-on has. */
export async function readNoteType(anki: AnkiClient, modelName: string): Promise<State | null> {
  const parts = await Promise.all([
    anki.call('modelStyling', { modelName }),
    anki.call('modelFieldNames', { modelName }),
    anki.call('modelTemplates', { modelName }),
  ]).catch(onAnkiError('notFound', () => undefined));
  if (!parts) return null;
  const [{ css }, fields, templates] = parts;
  return { styling: css, fields, ...partsNamed('template', Object.entries(templates)) };
}

export function templatesIn(state: State): Templates {
  return Object.fromEntries(
    valuesNamed<Templates[string]>('template', state).sort(([a], [b]) => a.localeCompare(b)),
  );
}

/** Anki ignores a blank back, so that one is written as a marker, which is then replaced with nothing. */
async function restoreTemplates(anki: AnkiClient, name: string, wanted: Templates): Promise<void> {
  const marker = randomUUID();
  const templates = Object.fromEntries(
    Object.entries(wanted).map(([card, { Front, Back }]) => [card, { Front, Back: Back || marker }]),
  );
  await Promise.all([
    anki.call('updateModelTemplates', { model: { name, templates } }),
    !same(templates, wanted) &&
      anki.call('findAndReplaceInModels', { modelName: name, findText: marker, replaceText: '' }),
  ]);
}

/** Renames and reorders. Adding and removing is left to `fields`, which has kept the content. */
async function restoreFields(anki: AnkiClient, step: TypeEdit, restoring: Restoring): Promise<void> {
  const { key: modelName, target, written } = step;
  const namesNow = (): Promise<string[]> => anki.call('modelFieldNames', { modelName });

  const names = await namesNow();
  const writtenNames = written.fields?.length === target.fields.length ? written.fields : [];
  for (const [i, oldFieldName] of writtenNames.entries()) {
    const newFieldName = target.fields[i] ?? oldFieldName;
    if (
      !target.fields.includes(oldFieldName) &&
      names.includes(oldFieldName) &&
      !names.includes(newFieldName)
    ) {
      await anki.call('modelFieldRename', { modelName, oldFieldName, newFieldName });
    }
  }

  let order = await namesNow();
  for (const [index, fieldName] of target.fields.filter((name) => order.includes(name)).entries()) {
    if (order[index] === fieldName) continue;
    restoring.warn(ONE_WAY_SYNC);
    [, order] = await Promise.all([
      anki.call('modelFieldReposition', { modelName, fieldName, index }),
      namesNow(),
    ]);
  }
}
