import { Feature } from '../../toolkit';
import { AddModelFieldTool } from './add-model-field.tool';
import { CreateModelTool } from './create-model.tool';
import { typeFields } from './fields.kind';
import { ModelFieldNamesTool } from './model-field-names.tool';
import { ModelNamesTool } from './model-names.tool';
import { ModelStylingTool } from './model-styling.tool';
import { ModelTemplatesTool } from './model-templates.tool';
import { noteTypes } from './note-types.kind';
import { NoteTypesService } from './note-types.service';
import { RemoveModelFieldTool } from './remove-model-field.tool';
import { RenameModelFieldTool } from './rename-model-field.tool';
import { RepositionModelFieldTool } from './reposition-model-field.tool';
import { UpdateModelStylingTool } from './update-model-styling.tool';
import { UpdateModelTemplatesTool } from './update-model-templates.tool';

@Feature({
  toolsets: ['note-types', 'anki'],
  services: [NoteTypesService],
  kinds: [typeFields, noteTypes],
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
