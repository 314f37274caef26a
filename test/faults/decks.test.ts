import { DECKS } from './cases/decks';
import { testFaults } from './matrix';

testFaults(DECKS);
