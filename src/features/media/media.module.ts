import { Feature } from '../../toolkit';
import { FilesModule } from '../files';
import { DeleteMediaFileTool } from './delete-media-file.tool';
import { GetMediaFilesNamesTool } from './get-media-files-names.tool';
import { MediaSources } from './media-sources.service';
import { mediaFiles } from './media.kind';
import { MediaService } from './media.service';
import { PdfPages } from './pdf-pages.service';
import { RetrieveMediaFileTool } from './retrieve-media-file.tool';
import { StoreMediaFileTool } from './store-media-file.tool';

@Feature({
  toolsets: ['media', 'anki'],
  imports: [FilesModule],
  services: [MediaService, MediaSources, PdfPages],
  kinds: [mediaFiles],
  tools: [StoreMediaFileTool, RetrieveMediaFileTool, GetMediaFilesNamesTool, DeleteMediaFileTool],
})
export class MediaModule {}
