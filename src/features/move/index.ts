export { Tally } from './move';
export { MoveModule } from './move.module';
export { type Arrival, PackageReader } from './package-reader';
export { ankiDeckOf, htmlOf, storeDeckOf, textOf, WITHOUT_MEDIA, withoutMedia } from './sides';
export { storeToPackage } from './store-to-package';
