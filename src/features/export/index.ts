export { ExportModule } from './export.module';
export { Exporter } from './exporter.service';
