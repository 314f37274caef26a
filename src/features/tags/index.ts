export { AnkiHubProtection, ankiHubWarning } from './ankihub';
export { noteTags, tagsIn } from './note-tags.kind';
export { planTagEdit } from './tag-edit';
export { cleanTags, isWithinTags } from './tag-names';
export { TagsModule } from './tags.module';
