import { Feature } from '../../toolkit';
import { DecksModule } from '../decks';
import { MediaModule } from '../media';
import { NoteTypesModule } from '../note-types';
import { NotesModule } from '../notes';
import { Arrivals } from './arrivals.service';
import { Mover } from './mover.service';
import { NoteCopier } from './note-copier.service';
import { TransferCardsTool } from './transfer-cards.tool';

@Feature({
  toolsets: ['transfer'],
  imports: [DecksModule, MediaModule, NoteTypesModule, NotesModule],
  services: [Mover, NoteCopier, Arrivals],
  tools: [TransferCardsTool],
})
export class MoveModule {}
