import { Feature } from '../../toolkit';
import { ClearUnusedTagsTool } from './clear-unused-tags.tool';
import { GetTagsTool } from './get-tags.tool';
import { noteTags } from './note-tags.kind';
import { AddTagsTool, RemoveTagsTool, ReplaceTagsTool } from './tag-edits.tools';

@Feature({
  toolsets: ['tags', 'anki'],
  kinds: [noteTags],
  tools: [GetTagsTool, AddTagsTool, RemoveTagsTool, ReplaceTagsTool, ClearUnusedTagsTool],
})
export class TagsModule {}
