import { NOTES } from './cases/notes';
import { testFaults } from './matrix';

testFaults(NOTES);
