export { CardReader, FEW_CARDS_MS, isScripted, type ReadCard, type ReadSide } from './card-reader.service';
export { DrawingsService } from './drawings.service';
export { CardTextModule } from './card-text.module';
export { fieldsToJudgeBy, isDoubtful, warningAbout, warningAboutList } from './wording';
