import { TOOLSETS } from '../../config/variables';
import { Feature } from '../../toolkit';
import { StoreModule } from '../store';
import { AnkiStatusService } from './anki-status.service';
import { ServerStatusTool } from './server-status.tool';

@Feature({
  toolsets: TOOLSETS,
  imports: [StoreModule],
  services: [AnkiStatusService],
  tools: [ServerStatusTool],
})
export class StatusModule {}
