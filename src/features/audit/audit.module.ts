import { Feature } from '../../toolkit';
import { MediaModule } from '../media';
import { CheckCollectionTool } from './check-collection.tool';
import { CleanCollectionTool } from './clean-collection.tool';

@Feature({
  toolsets: ['stats', 'anki'],
  imports: [MediaModule],
  tools: [CheckCollectionTool, CleanCollectionTool],
})
export class AuditModule {}
