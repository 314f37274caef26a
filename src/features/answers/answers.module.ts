import { Feature } from '../../toolkit';
import { AnswerLog } from './answer-log.service';
import { RecordFiles } from './record-files.service';
import { Rewordings } from './rewordings.service';

@Feature({ toolsets: [], services: [AnswerLog, RecordFiles, Rewordings], tools: [] })
export class AnswersModule {}
