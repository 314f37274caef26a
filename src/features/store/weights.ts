import type { Queries } from './tables';

/** FSRS's parameters as they were fitted. Undefined while the defaults hold. */
export async function readWeights(db: Queries): Promise<number[] | undefined> {
  const row = await db
    .selectFrom('ankimcp_options')
    .select('value')
    .where('name', '=', 'weights')
    .executeTakeFirst();
  return row && (JSON.parse(row.value) as number[]);
}
