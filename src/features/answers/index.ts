export { AnswerLog, asKept } from './answer-log.service';
export { AnswersModule } from './answers.module';
export { type Answer, type NoteRecord, sameAnswer } from './record';
export { rewordedAt, Rewordings, TROUBLED } from './rewordings.service';
