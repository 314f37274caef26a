import { Feature } from '../../toolkit';
import { ExportNotesTool } from './export-notes.tool';
import { Exporter } from './exporter.service';

@Feature({ toolsets: ['transfer', 'anki'], services: [Exporter], tools: [ExportNotesTool] })
export class ExportModule {}
