import { IMPORTS } from './cases/imports';
import { testFaults } from './matrix';

testFaults(IMPORTS);
