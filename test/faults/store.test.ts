import { STORE } from './cases/store';
import { testFaults } from './matrix';

testFaults(STORE);
