import type { Format } from '../../database/format';
import { createVersion1 } from './format-1';
import { upgradeToVersion2 } from './format-2';
import type { Tables } from './tables';

/** `derived-tables.ts` runs the migrations again, so each must leave alone what that does not drop. */
export const STORE_FORMAT: Format<Tables> = {
  name: 'store',
  migrations: [createVersion1, upgradeToVersion2],
};
