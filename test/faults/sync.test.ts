import { startSyncing, stopSyncing, SYNC } from './cases/sync';
import { testFaults } from './matrix';

testFaults(SYNC, startSyncing);
afterAll(stopSyncing);
