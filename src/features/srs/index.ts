export { writtenSides } from './editing.tools';
export { fromFormat2 } from './old-kinds';
export { PlainCardsService } from './plain-cards.service';
export { SrsModule } from './srs.module';
