export { checkFileName, spellings, spellingsInField } from './file-name';
export { type CheckedMedia, type MediaSource, MediaSources } from './media-sources.service';
export { mediaFiles } from './media.kind';
export { MediaModule } from './media.module';
export { MediaService } from './media.service';
