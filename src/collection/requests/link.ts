export interface Call {
  action: string;
  params?: object;
}

/** One call's outcome. `error` is the text of a refusal, or null on success. */
export interface Outcome {
  result: unknown;
  error: string | null;
  /** The reply looked like one of AnkiConnect's rewrite. Through a proxy, any may. */
  seemsRewrite?: boolean;
}

/** What carries requests to a collection. */
export abstract class Link {
  /** As a message names what is at its end. */
  abstract readonly name: string;
  /** Whether our own actions answer, which are far more than AnkiConnect's and include `revision`. */
  abstract readonly hasOurActions: boolean;

  /**
   * Runs the calls in order, carrying on after one fails, and gives an outcome for each.
   * Throws `LostReplyError` when they may have run, and any other error only when they did not.
   */
  abstract send(calls: Call[], timeoutMs: number): Promise<Outcome[]>;
}
