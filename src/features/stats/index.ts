export { countsByDay, incompleteRemark, streakUntil } from './days';
export { trueRetentionOf } from './retention';
export { StatsModule } from './stats.module';
