export { CardReader, FEW_CARDS_MS, isScripted, type ReadCard, type ReadSide } from './card-reader.service';
export { DrawingsService } from './drawings.service';
export { ReadingModule } from './reading.module';
export { fieldsToJudgeBy, isDoubtful, warningAbout, warningAboutList } from './wording';
