export { Tally } from './move';
export { MoveModule } from './move.module';
export { htmlOf } from './sides';
export { ankiDeckOf, storeToPackage } from './store-to-package';
