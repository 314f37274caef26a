export { type DeckOptions, optionsInForce } from './options';
export { PresetsModule } from './presets.module';
export { findPreset } from './setting';
