import { Feature } from '../../toolkit';
import { AddTagsTool } from './add-tags.tool';
import { ClearUnusedTagsTool } from './clear-unused-tags.tool';
import { GetTagsTool } from './get-tags.tool';
import { RemoveTagsTool } from './remove-tags.tool';
import { ReplaceTagsTool } from './replace-tags.tool';
import { TagsService } from './tags.service';

@Feature({
  toolsets: ['tags', 'anki'],
  services: [TagsService],
  tools: [GetTagsTool, AddTagsTool, RemoveTagsTool, ReplaceTagsTool, ClearUnusedTagsTool],
})
export class TagsModule {}
