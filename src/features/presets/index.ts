export { PresetsModule } from './presets.module';
