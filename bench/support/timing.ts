export type Contender = (round: number) => Promise<unknown>;

/** Milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

/** Each contender's median in milliseconds. They take turns, so that a busy machine slows them all alike. */
export async function interleavedMedians(
  contenders: Contender[],
  { rounds = 15, warmUps = 3 } = {},
): Promise<number[]> {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const elapsed = await timed(() => contender(round));
      if (round >= warmUps) samples[index]!.push(elapsed);
    }
  }
  return samples.map(median);
}
