import { Feature } from '../../toolkit';
import { CreateModelTool } from './create-model.tool';
import { typeFields } from './fields.kind';
import {
  AddModelFieldTool,
  RemoveModelFieldTool,
  RenameModelFieldTool,
  RepositionModelFieldTool,
} from './fields.tools';
import { ModelFieldNamesTool } from './model-field-names.tool';
import { ModelNamesTool } from './model-names.tool';
import { noteTypes, wholeTypes } from './note-types.kind';
import { NoteTypesService } from './note-types.service';
import { ModelStylingTool, UpdateModelStylingTool } from './styling.tools';
import { templateDecks } from './template-decks.kind';
import { cardTemplates } from './templates.kind';
import { ModelTemplatesTool, UpdateModelTemplatesTool } from './templates.tools';

@Feature({
  toolsets: ['note-types', 'anki'],
  services: [NoteTypesService],
  kinds: [typeFields, cardTemplates, templateDecks, noteTypes, wholeTypes],
  tools: [
    ModelNamesTool,
    ModelFieldNamesTool,
    ModelStylingTool,
    ModelTemplatesTool,
    CreateModelTool,
    UpdateModelStylingTool,
    UpdateModelTemplatesTool,
    AddModelFieldTool,
    RemoveModelFieldTool,
    RenameModelFieldTool,
    RepositionModelFieldTool,
  ],
})
export class NoteTypesModule {}
