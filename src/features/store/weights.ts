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

export async function writeWeights(db: Queries, weights: number[] | undefined): Promise<void> {
  await db.deleteFrom('ankimcp_options').where('name', '=', 'weights').execute();
  if (weights)
    await db
      .insertInto('ankimcp_options')
      .values({ name: 'weights', value: JSON.stringify(weights) })
      .execute();
}
