import { DELETIONS } from './cases/deletions';
import { testFaults } from './matrix';

testFaults(DELETIONS);
