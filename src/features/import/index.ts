export { PLACES } from './import-notes.tool';
export { ImportModule } from './import.module';
export { Importer } from './importer.service';
export { type ListRequest, readDrafts, type ReadList, WITHOUT_ANKI } from './read-drafts';
export type { ImportReport } from './report';
