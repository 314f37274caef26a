import { Feature } from '../../toolkit';
import { ReadDocumentTool } from './read-document.tool';

@Feature({ toolsets: ['transfer', 'anki'], tools: [ReadDocumentTool] })
export class DocumentsModule {}
