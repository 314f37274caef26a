export { ExportModule } from './export.module';
export { StoreExporter } from './store-exporter.service';
