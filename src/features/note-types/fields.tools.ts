import { z } from 'zod';
import { Collection } from '../../collection';
import { Settings } from '../../config/settings';
import { InputError } from '../../errors';
import { defineWrite, nonBlank, prose, quote, sentences, success, Tool, unchanged } from '../../toolkit';
import type { Input, PlanOf } from '../../toolkit';
import { force, refuseUnlessUndoable } from '../cards';
import { ankiHubWarning } from '../tags';
import { BlankCards, blankCardsOutput } from './blank-cards';
import { typeFields } from './fields.kind';
import { requireField } from './note-type';
import { editedType } from './note-types.kind';
import { NoteTypesService } from './note-types.service';
import { checkNewFieldName, checkPosition, ONE_WAY_SYNC } from './rules';
import { checkTemplates, withoutField, withStandIns } from './template-rules';

const addModelField = defineWrite({
  name: 'addModelField',
  title: 'Add a field to a note type',
  description: 'Add a field to a note type, last or at index. Forces a one-way sync, so sync first.',
  effect: 'add',
  needs: 'editing of note types',
  input: { modelName: nonBlank, fieldName: nonBlank, index: z.int().nonnegative().optional() },
  output: {
    success,
    modelName: z.string(),
    fieldName: z.string(),
    index: z.number().nullable(),
  },
});

@Tool(addModelField)
export class AddModelFieldTool {
  constructor(
    private readonly collection: Collection,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({
    modelName,
    fieldName,
    index,
  }: Input<typeof addModelField>): Promise<PlanOf<typeof addModelField>> {
    const type = await this.noteTypes.getExactly(modelName);
    checkNewFieldName(fieldName, type.fields);
    if (index !== undefined) checkPosition(index, type.fields.length);
    const field = { kind: typeFields.name, key: { noteType: type.id, field: fieldName.normalize() } };
    return {
      summary: `Added the field ${quote(fieldName)} to ${quote(type.name)}`,
      touches: [...editedType(type), { ...field, asWritten: (state) => ({ ...state, text: '' }) }],
      preview: { modelName: type.name, fieldName, index: index ?? null, warning: ONE_WAY_SYNC },
      apply: () => this.collection.call('modelFieldAdd', { modelName: type.name, fieldName, index }),
    };
  }
}

const removeModelField = defineWrite({
  name: 'removeModelField',
  title: 'Remove a field from a note type',
  description:
    'Remove a field, and its text from every note. Ask the user first. Forces a one-way sync, so sync first.',
  effect: 'delete',
  needs: 'editing of note types',
  input: { modelName: nonBlank, fieldName: nonBlank, confirmDeletion: z.boolean(), force },
  output: { success, modelName: z.string(), fieldName: z.string(), ...blankCardsOutput },
});

@Tool(removeModelField)
export class RemoveModelFieldTool {
  constructor(
    private readonly collection: Collection,
    private readonly noteTypes: NoteTypesService,
    private readonly settings: Settings,
  ) {}

  async plan(input: Input<typeof removeModelField>): Promise<PlanOf<typeof removeModelField>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const fieldName = requireField(type, input.fieldName);
    if (type.fields.length === 1) {
      throw new InputError(
        `${quote(fieldName)} is the only field of ${quote(type.name)}, which must keep one.`,
      );
    }
    if (!input.confirmDeletion) {
      throw new InputError(
        `Removing ${quote(fieldName)} erases its text in every ${quote(type.name)} note. Ask the user, then set confirmDeletion to true.`,
      );
    }
    const after = withoutField(type, fieldName);
    checkTemplates(withStandIns(after));
    // A card that is given another field to show has lost its question all the same.
    const blanks = new BlankCards();
    await blanks.seeAll(this.collection, type, after);
    const blank = await blanks.report(this.collection, input.force);
    const { shortfall } = await this.collection.call('fieldSettings', { modelId: type.id, fieldName });
    if (this.settings.journal) refuseUnlessUndoable(shortfall, input.force);
    const warning = sentences(blank.warning, ONE_WAY_SYNC, ankiHubWarning(type));
    return {
      summary: `Removed the field ${quote(fieldName)} from ${quote(type.name)}`,
      touches: [...editedType(type), ...typeFields.of([{ noteType: type.id, field: fieldName }])],
      preview: { modelName: type.name, fieldName, ...blank, warning },
      apply: () => this.collection.call('modelFieldRemove', { modelName: type.name, fieldName }),
    };
  }
}

const renameModelField = defineWrite({
  name: 'renameModelField',
  title: 'Rename a field of a note type',
  description: "Rename a note type's field. Its text stays and templates follow.",
  effect: 'change',
  needs: 'editing of note types',
  input: { modelName: nonBlank, oldFieldName: nonBlank, newFieldName: nonBlank },
  output: { success, modelName: z.string(), oldFieldName: z.string(), newFieldName: z.string() },
});

@Tool(renameModelField)
export class RenameModelFieldTool {
  constructor(
    private readonly collection: Collection,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan(input: Input<typeof renameModelField>): Promise<PlanOf<typeof renameModelField>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const oldFieldName = requireField(type, input.oldFieldName);
    const { newFieldName } = input;
    if (newFieldName === oldFieldName)
      throw new InputError(`The field is already called ${quote(newFieldName)}.`);
    const others = type.fields.filter((field) => field !== oldFieldName);
    checkNewFieldName(newFieldName, others);

    const renaming = { modelName: type.name, oldFieldName, newFieldName };
    return {
      summary: `Renamed the field ${quote(oldFieldName)} of ${quote(type.name)} to ${quote(newFieldName)}`,
      touches: editedType(type),
      preview: { ...renaming, warning: ankiHubWarning(type) },
      apply: () => this.collection.call('modelFieldRename', renaming),
    };
  }
}

const repositionModelField = defineWrite({
  name: 'repositionModelField',
  title: 'Move a field of a note type',
  description: "Move a note type's field to index (0 is first). Forces a one-way sync, so sync first.",
  effect: 'change',
  needs: 'editing of note types',
  idempotent: true,
  input: { modelName: nonBlank, fieldName: nonBlank, index: z.int().nonnegative() },
  output: {
    success,
    modelName: z.string(),
    fieldName: z.string(),
    newIndex: z.number(),
    message: prose,
  },
});

@Tool(repositionModelField)
export class RepositionModelFieldTool {
  constructor(
    private readonly collection: Collection,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async plan({
    index,
    ...input
  }: Input<typeof repositionModelField>): Promise<PlanOf<typeof repositionModelField>> {
    const type = await this.noteTypes.getExactly(input.modelName);
    const field = { modelName: type.name, fieldName: requireField(type, input.fieldName) };
    checkPosition(index, type.fields.length - 1);
    if (type.fields[index] === field.fieldName)
      return unchanged({ ...field, newIndex: index, message: 'It was already there.' });

    return {
      summary: `Moved the field ${quote(field.fieldName)} of ${quote(type.name)}`,
      touches: editedType(type),
      preview: { ...field, newIndex: index, warning: ONE_WAY_SYNC },
      apply: () => this.collection.call('modelFieldReposition', { ...field, index }),
    };
  }
}
