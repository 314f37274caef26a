/** fast-check's options: the same few cases every time, or more with PROPERTY_RUNS and others with PROPERTY_SEED. */
export const propertyRuns = (usual: number) => ({
  numRuns: Number(process.env.PROPERTY_RUNS ?? usual),
  seed: Number(process.env.PROPERTY_SEED ?? 1),
});
