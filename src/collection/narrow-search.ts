/** Reading this many cards too many costs about as much as another round of searches. */
export const SLACK = 60;
const PROBES = 8;

export interface Narrowed {
  bound: number;
  /** The cards within the bound. Those that a tighter bound also found come first. */
  ids: number[];
}

/**
 * Anki's searches cannot sort, and reading every match is slow. This looks for a bound on some number of
 * the cards that lets through at least `count` of them, and few more.
 *
 * @param ladder Rising bounds to try first. The last lets every card through.
 */
export async function narrowSearch(
  within: (bound: number) => Promise<number[]>,
  ladder: number[],
  count: number,
): Promise<Narrowed> {
  const ids = new Set<number>();
  let bounds = ladder;
  let tooTight: number | undefined;
  for (;;) {
    const found = await Promise.all(bounds.map(within));
    const index = found.findIndex((each, at) => each.length >= count || at === bounds.length - 1);
    const [bound = 0, enough = []] = [bounds[index], found[index]];
    for (const id of found.slice(0, index).flat()) ids.add(id);
    tooTight = bounds[index - 1] ?? tooTight;
    if (enough.length <= count + SLACK || tooTight === undefined || bound - tooTight <= 1) {
      return { bound, ids: [...new Set([...ids, ...enough])] };
    }
    bounds = stepsBetween(tooTight, bound);
  }
}

/** Whole numbers above `low`, ending at `high`. */
function stepsBetween(low: number, high: number): number[] {
  const steps = Array.from({ length: PROBES }, (_, i) => low + Math.ceil(((high - low) * (i + 1)) / PROBES));
  return [...new Set(steps)];
}
