export { BlankCards, blankCardsOutput, type BlankReport } from './blank-cards';
export { type FieldTexts, withText } from './fields.kind';
export { findField, matchFields, requireField, substitutionNote } from './note-type';
export { expectedTypes, recordNewTypes } from './note-types.kind';
export { NoteTypesModule } from './note-types.module';
export { NoteTypesService } from './note-types.service';
export { ONE_WAY_SYNC } from './rules';
export { STOCK_NAMES } from './stock';
export { planTemplateDecks } from './template-decks.kind';
