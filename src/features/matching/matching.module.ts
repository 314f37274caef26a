import { Feature } from '../../toolkit';
import { NotesModule } from '../notes';
import { StoreModule } from '../store';
import { AnkiMatcher } from './anki-matcher.service';
import { MATCH_TOOLSETS, MatchNotesTool } from './match-notes.tool';
import { StoreMatcher } from './store-matcher.service';

@Feature({
  toolsets: MATCH_TOOLSETS,
  imports: [NotesModule, StoreModule],
  services: [AnkiMatcher, StoreMatcher],
  tools: [MatchNotesTool],
})
export class MatchingModule {}
