import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { NoteTypesModule } from '../note-types';
import { NotesModule } from '../notes';
import { CardTextModule } from '../card-text';
import { StoreModule } from '../store';
import { AnkiCards } from './anki-cards.service';
import { ToAnki } from './to-anki.service';
import { ToStore } from './to-store.service';
import { TransferCardsTool } from './transfer-cards.tool';

@Feature({
  toolsets: ['transfer'],
  imports: [DecksModule, NoteTypesModule, NotesModule, CardTextModule, StoreModule],
  services: [AnkiCards, ToAnki, ToStore],
  tools: [TransferCardsTool],
})
export class MoveModule {}
