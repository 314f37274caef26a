const MODULUS = 2 ** 31 - 1;

/** Lehmer's generator: the same seed gives the same numbers, each between 0 and 1. */
export class Random {
  constructor(private state = 20_260_101) {}

  next(): number {
    this.state = (this.state * 48_271) % MODULUS;
    return this.state / MODULUS;
  }

  /** A generator with numbers of its own, as another multiplier picks its seed. */
  split(): Random {
    this.state = (this.state * 16_807) % MODULUS;
    return new Random(this.state);
  }

  /** An index, by chances that add up to 1. */
  pick(chances: number[]): number {
    let left = this.next();
    const index = chances.findIndex((chance) => (left -= chance) < 0);
    return index === -1 ? chances.length - 1 : index;
  }
}
