import { PAGES } from './cases/pages';
import { testFaults } from './matrix';

testFaults(PAGES);
