import { Feature } from '../../toolkit';
import { SyncTool } from './sync.tool';

@Feature({ toolsets: ['review', 'anki'], tools: [SyncTool] })
export class SyncModule {}
