import { TOOLSETS } from '../../config/variables';
import { Feature } from '../../toolkit';
import { AnkiStatusService } from './anki-status.service';
import { ServerStatusTool } from './server-status.tool';

@Feature({
  toolsets: TOOLSETS,
  services: [AnkiStatusService],
  tools: [ServerStatusTool],
})
export class StatusModule {}
