import { CARDS } from './cases/cards';
import { testFaults } from './matrix';

testFaults(CARDS);
