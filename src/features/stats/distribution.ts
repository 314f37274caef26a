import { z } from 'zod';

export const distribution = z.object({
  mean: z.number(),
  median: z.number(),
  min: z.number(),
  max: z.number(),
  count: z.number(),
  buckets: z.record(z.string(), z.number()),
});
export type Distribution = z.output<typeof distribution>;

export const boundaries = z
  .array(z.number().positive())
  .max(20)
  .refine(
    (list) => list.every((value, i) => i === 0 || value > (list[i - 1] ?? 0)),
    'it must be in ascending order',
  )
  .optional();

export function describe(values: number[], bounds: number[], unit = ''): Distribution {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? 0;
  const { length } = sorted;
  return {
    mean: length && sorted.reduce((sum, value) => sum + value, 0) / length,
    median: (at((length - 1) >> 1) + at(length >> 1)) / 2,
    min: at(0),
    max: at(length - 1),
    count: length,
    buckets: bucket(sorted, bounds, unit),
  };
}

/** Each bucket includes its lower bound, the last one too. */
function bucket(values: number[], bounds: number[], unit: string): Record<string, number> {
  if (bounds.length === 0) return {};
  const ranges = [-Infinity, ...bounds].map((low, i) => ({ low, high: bounds[i] ?? Infinity }));
  return Object.fromEntries(
    ranges.map(({ low, high }) => [
      label(low, high) + unit,
      values.filter((value) => value >= low && value < high).length,
    ]),
  );
}

function label(low: number, high: number): string {
  if (low === -Infinity) return `<${high}`;
  return high === Infinity ? `>${low}` : `${low}-${high}`;
}
