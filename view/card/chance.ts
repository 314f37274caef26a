/** Makes `Math.random` repeat itself, so that the model and the view get choices shuffled the same way. */
export function seedRandom(seed: number): void {
  const MODULUS = 2 ** 31 - 1;
  let state = (Math.abs(seed) % (MODULUS - 1)) + 1;
  Math.random = () => (state = (state * 48_271) % MODULUS) / MODULUS;
  // Seeds that lie close together start out close together.
  for (let round = 0; round < 4; round++) Math.random();
}
