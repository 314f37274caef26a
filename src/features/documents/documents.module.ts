import { Feature } from '../../toolkit';
import { FilesModule } from '../files';
import { ReadDocumentTool } from './read-document.tool';

@Feature({ toolsets: ['transfer', 'anki'], imports: [FilesModule], tools: [ReadDocumentTool] })
export class DocumentsModule {}
