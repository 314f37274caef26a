export { decks, homeAgain } from './decks.kind';
export { DecksModule } from './decks.module';
export { cleanDeckName, DecksService, requireDeck } from './decks.service';
