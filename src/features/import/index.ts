export { ImportModule } from './import.module';
export { Importer } from './importer.service';
export type { ImportReport } from './report';
