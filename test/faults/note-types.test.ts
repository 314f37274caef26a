import { NOTE_TYPES } from './cases/note-types';
import { testFaults } from './matrix';

testFaults(NOTE_TYPES);
