export { CardMediaService } from './card-media.service';
export { lineUpPractice } from './practice';
export { PracticeService } from './practice.service';
export { PresenterService } from './presenter.service';
export { QueueService } from './queue.service';
export { RatingService } from './rating.service';

export { ReviewModule } from './review.module';
export { SaidService } from './said.service';
