export { offersStudy } from './sources.service';
export { ViewsModule } from './views.module';
