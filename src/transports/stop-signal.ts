const GRACE_MS = 10_000;

/** Resolves at the first request to stop. A second one, or a shutdown that hangs, ends the process. */
export function stopSignal(): Promise<void> {
  let stopping = false;
  return new Promise((resolve) => {
    const stop = (): void => {
      if (stopping) process.exit(1);
      stopping = true;
      setTimeout(() => process.exit(1), GRACE_MS).unref();
      resolve();
    };
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  });
}
