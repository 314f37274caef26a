import { Feature } from '../../toolkit';
import { AddTagsTool } from './add-tags.tool';
import { ClearUnusedTagsTool } from './clear-unused-tags.tool';
import { GetTagsTool } from './get-tags.tool';
import { noteTags } from './note-tags.kind';
import { RemoveTagsTool } from './remove-tags.tool';
import { ReplaceTagsTool } from './replace-tags.tool';

@Feature({
  toolsets: ['tags', 'anki'],
  kinds: [noteTags],
  tools: [GetTagsTool, AddTagsTool, RemoveTagsTool, ReplaceTagsTool, ClearUnusedTagsTool],
})
export class TagsModule {}
