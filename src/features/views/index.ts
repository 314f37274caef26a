export { offersStudy } from './source';
export { ViewsModule } from './views.module';
