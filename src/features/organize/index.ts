export { OrganizeModule } from './organize.module';
