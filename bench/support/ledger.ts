import { setTimeout as sleep } from 'node:timers/promises';
import type { TestAnki } from '../../test/support/anki';
import type { TestClient } from '../../test/support/client';
import { printTable } from './table';

export type Outcome = 'acknowledged' | 'refused' | 'unknown';

const PAUSE_AFTER_FAILURE_MS = 250;

/** What a soak's clients were told of each write, to be held against what is found afterwards. */
export class Ledger {
  calls = 0;
  /** By what was written to, such as `addNote soak-7` or `rate_card 123`. */
  private readonly told = new Map<string, Record<Outcome, number>>();

  async attempt(client: TestClient, tool: string, args: object): Promise<Outcome> {
    this.calls++;
    const result = await client.raw(tool, args).catch(() => undefined);
    if (result && !result.isError) return 'acknowledged';
    await sleep(PAUSE_AFTER_FAILURE_MS);
    // Only a tool's own error can promise that nothing happened.
    return !result || /unknown|may or may not/i.test(result.content[0].text) ? 'unknown' : 'refused';
  }

  async write(client: TestClient, tool: string, subject: string | number, args: object): Promise<void> {
    const key = `${tool} ${subject}`;
    const outcome = await this.attempt(client, tool, args);
    if (!this.told.has(key)) this.told.set(key, { acknowledged: 0, refused: 0, unknown: 0 });
    this.told.get(key)![outcome]++;
  }

  /** Prints the totals, and fails the run if a write was lost or doubled. */
  report(title: string, tools: string[], found: Map<string, number>): void {
    const rows = tools.map((tool) => {
      const totals = { acknowledged: 0, refused: 0, unknown: 0, lost: 0, doubled: 0 };
      for (const [key, { acknowledged, refused, unknown }] of this.told) {
        if (!key.startsWith(`${tool} `)) continue;
        const count = found.get(key) ?? 0;
        totals.acknowledged += acknowledged;
        totals.refused += refused;
        totals.unknown += unknown;
        totals.lost += Math.max(0, acknowledged - count);
        totals.doubled += Math.max(0, count - acknowledged - unknown);
      }
      if (totals.lost + totals.doubled > 0 || totals.acknowledged === 0) process.exitCode = 1;
      return [tool, ...Object.values(totals).map(String)];
    });
    const header = ['Write', 'Acknowledged', 'Refused', 'Outcome unknown', 'Lost', 'Doubled or unannounced'];
    printTable(title, header, rows);
  }
}

/** How often each note and each card's rating is in Anki, by the ledger's keys. */
export function writesIn(anki: Pick<TestAnki, 'python'>): Promise<[string, number][]> {
  return anki.python(`
result = col.db.all("select 'addNote ' || sfld, count() from notes group by sfld")
result += col.db.all("select 'rate_card ' || cid, count() from revlog where ease > 0 group by cid")`);
}
