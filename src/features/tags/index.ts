export { AnkiHubProtection, ankiHubWarning } from './ankihub';
export { noteTags, tagsIn } from './note-tags.kind';
export { cleanTags } from './tag-names';
export { TagsModule } from './tags.module';
