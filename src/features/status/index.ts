export { type AnkiStatus, AnkiStatusService } from './anki-status.service';
export { StatusModule } from './status.module';
