import { z } from 'zod';
import { LARGE, read, takes, write } from './action';
import { ignored, numbers, strings } from './shapes';

const model = z.object({
  id: z.number(),
  name: z.string(),
  /** 1 is cloze. */
  type: z.number(),
  css: z.string(),
  originalStockKind: z.number().nullish(),
  /** The id that it had in the package that it came from. */
  originalId: z.number().nullish(),
  sortf: z.number().optional(),
  flds: z.array(z.looseObject({ name: z.string(), tag: z.number().nullish() })),
  tmpls: z.array(
    // A template's id has 64 bits. Rounded, it still tells templates apart, but must never be sent back.
    z.object({
      id: z.number().nullish(),
      name: z.string(),
      qfmt: z.string(),
      afmt: z.string(),
      did: z.number().nullish(),
      bqfmt: z.string().optional(),
      bafmt: z.string().optional(),
    }),
  ),
});
export type Model = z.output<typeof model>;

export type Templates = Record<string, { Front: string; Back: string }>;

/** All that is lost with a field, besides its text and its place on cards. */
const fieldSettings = z.object({
  /** Under Anki's names, such as `font` and `rtl`. Its `id` is text, since JavaScript would round it. */
  options: z.record(z.string(), z.unknown()),
  isSortField: z.boolean(),
  /** How Anki's browser shows each template, which Anki rewrites as it removes any field. */
  inBrowser: z.array(z.object({ name: z.string(), bqfmt: z.string(), bafmt: z.string() })),
});
type FieldSettings = z.output<typeof fieldSettings>;

export interface NewModel {
  modelName: string;
  inOrderFields: string[];
  cardTemplates: { Name: string; Front: string; Back: string }[];
  css?: string;
  isCloze: boolean;
}

type Named = { modelName: string };
type Field = Named & { fieldName: string };
type FieldById = { modelId: number; fieldName: string };

export const noteTypeActions = {
  modelNames: read(takes(), strings),
  modelNamesAndIds: read(takes(), z.record(z.string(), z.number())),
  findModelsByName: read(takes<{ modelNames: string[] }>(), z.array(model)),
  findModelsById: read(takes<{ modelIds: number[] }>(), z.array(model)),
  modelFieldNames: read(takes<Named>(), strings),
  modelStyling: read(takes<Named>(), z.object({ css: z.string() })),

  createModel: write(takes<NewModel>(), z.object({ id: z.number().optional() })),
  /** Those of the note types that `removeModel` could take away. None on a link that cannot. */
  removableModels: read(takes<{ modelIds: number[] }>(), numbers),
  /** Only one that no note uses. It forces a one-way sync. */
  removeModel: write(takes<{ modelId: number }>(), z.boolean(), LARGE),
  /** As JSON text, since it holds numbers that JavaScript would round. */
  exportModel: read(takes<{ modelId: number }>(), z.string()),
  restoreModel: write(takes<{ definition: string }>(), ignored),
  updateModelStyling: write(takes<{ model: { name: string; css: string } }>(), ignored, LARGE),
  updateModelTemplates: write(takes<{ model: { name: string; templates: Templates } }>(), ignored, LARGE),
  /** As `updateModelTemplates`, which ignores a blank side. */
  restoreTemplates: write(takes<{ name: string; templates: Templates }>(), ignored, LARGE),
  modelTemplateAdd: write(takes<Named & { template: NewModel['cardTemplates'][number] }>(), ignored, LARGE),
  /** Its cards go with it. */
  modelTemplateRemove: write(takes<Named & { templateName: string }>(), ignored, LARGE),
  /** Where its new cards go. With null, that is the deck that a note is added to. */
  setTemplateDeck: write(
    takes<{ modelId: number; template: string; deckId: number | null }>(),
    ignored,
    LARGE,
  ),
  modelFieldAdd: write(takes<Field & { index?: number }>(), ignored, LARGE),
  modelFieldRemove: write(takes<Field>(), ignored, LARGE),
  modelFieldRename: write(takes<Named & { oldFieldName: string; newFieldName: string }>(), ignored, LARGE),
  modelFieldReposition: write(takes<Field & { index: number }>(), ignored, LARGE),
  /** `shortfall` says which of them this link could not restore. */
  fieldSettings: read(takes<FieldById>(), fieldSettings.extend({ shortfall: z.string().optional() })),
  restoreFieldSettings: write(takes<FieldById & { settings: FieldSettings }>(), ignored, LARGE),
};
