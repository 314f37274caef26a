export { readPage, StudyPage } from './page';
export { offersStudy } from './source';
export { ViewsModule } from './views.module';
