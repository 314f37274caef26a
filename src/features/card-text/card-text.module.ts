import { Feature } from '../../toolkit';
import { MediaModule } from '../media';
import { CardReader } from './card-reader.service';
import { DrawingsService, SharedBrowser } from './drawings.service';

/** No tools of its own: it reads cards for those of other features. */
@Feature({
  toolsets: [],
  imports: [MediaModule],
  services: [CardReader, DrawingsService, SharedBrowser],
  tools: [],
})
export class CardTextModule {}
