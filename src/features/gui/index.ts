export { GuiModule } from './gui.module';
