import { Feature } from '../../toolkit';
import { SyncService } from './sync.service';
import { SyncTool } from './sync.tool';

@Feature({ toolsets: ['review', 'anki'], services: [SyncService], tools: [SyncTool] })
export class SyncModule {}
