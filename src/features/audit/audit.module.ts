import { Feature } from '../../toolkit';
import { CheckCollectionTool } from './check-collection.tool';
import { CleanCollectionTool } from './clean-collection.tool';

@Feature({ toolsets: ['stats', 'anki'], tools: [CheckCollectionTool, CleanCollectionTool] })
export class AuditModule {}
