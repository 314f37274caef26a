import { Feature } from '../../toolkit';
import { GivenFiles } from './given-files.service';

@Feature({ toolsets: [], services: [GivenFiles], tools: [] })
export class FilesModule {}
