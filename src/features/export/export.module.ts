import { Feature } from '../../toolkit';
import { StoreModule } from '../store';
import { EXPORT_TOOLSETS, ExportNotesTool } from './export-notes.tool';
import { Exporter } from './exporter.service';
import { StoreExporter } from './store-exporter.service';

@Feature({
  toolsets: EXPORT_TOOLSETS,
  imports: [StoreModule],
  services: [Exporter, StoreExporter],
  tools: [ExportNotesTool],
})
export class ExportModule {}
