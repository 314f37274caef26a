import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { OptimizeFsrsTool } from './optimize-fsrs.tool';
import { presets } from './presets.kind';

@Feature({
  toolsets: ['review', 'anki'],
  imports: [DecksModule],
  kinds: [presets],
  tools: [OptimizeFsrsTool],
})
export class PresetsModule {}
