import { Feature } from '../../toolkit';
import { Breaks } from './breaks.service';
import { dueDays } from './due-days.kind';
import { ForecastWorkloadTool } from './forecast-workload.tool';
import { Forecaster } from './forecaster.service';
import { RescheduleCardsTool } from './reschedule-cards.tool';

@Feature({
  toolsets: ['review', 'anki'],
  services: [Breaks, Forecaster],
  kinds: [dueDays],
  tools: [ForecastWorkloadTool, RescheduleCardsTool],
})
export class PlanningModule {}
