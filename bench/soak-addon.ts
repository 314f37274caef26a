// Bulk changes and their undos on desktop Anki with our add-on, while other clients add notes, rate cards and
// read a card with scripts. The server, Anki and the browser are killed in the middle of that. Set ANKI_DESKTOP.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { installedBrowser } from '../src/browser/installed';
import { freePort } from '../test/support/anki';
import { launchDesktop } from '../test/support/anki/desktop';
import { unpackAddon } from '../test/support/anki/our-addon';
import { connectClient, type TestClient } from '../test/support/client';
import { tempFolder } from '../test/support/folders';
import { launchHttp } from '../test/support/process';
import { Ledger, writesIn } from './support/ledger';
import { residentMib } from './support/memory';
import { printTable } from './support/table';

const rounds = Number(parseArgs({ options: { rounds: { type: 'string', default: '72' } } }).values.rounds);
const NOTES = 3000;
const BYSTANDERS = 3;
/** About as long as a bulk call takes, so that kills land before, inside and after its write. */
const KILL_WINDOW_MS = 1500;
const query = 'tag:bulk';
const rows = Array.from({ length: NOTES }, (_, n) => `imported ${n}\tanswer`).join('\n');

const BULK: [tool: string, args: object][] = [
  ['find_replace', { query, find: 'answer', replace: 'reply' }],
  ['suspend', { query }],
  ['addTags', { query, tags: 'marked' }],
  ['changeDeck', { query, deck: 'Elsewhere' }],
  ['setDueDate', { query, days: '30-60' }],
  ['deleteNotes', { query, confirmDeletion: true }],
  ['import_notes', { text: rows, deck_name: 'Bulk', tags: ['bulk'] }],
];

const SEED = `
from anki.collection import AddNoteRequest
def notes(model, deck, fronts, tags):
    made = [col.new_note(model) for _ in fronts]
    for note, front in zip(made, fronts):
        note.fields, note.tags = [front, "answer"], tags
    col.add_notes([AddNoteRequest(note, col.decks.id(deck)) for note in made])
    return [note.card_ids()[0] for note in made]
basic = col.models.by_name("Basic")
col.sched.set_due_date(notes(basic, "Bulk", [f"bulk {n}" for n in range(${NOTES})], ["bulk"]), "1-9")
scripted = col.models.copy(basic)
scripted["tmpls"][0]["qfmt"] = "{{Front}}<script>$('#qa b').text('___')</script>"
col.models.update_dict(scripted)
result = notes(scripted, "Default", [f"El <b>banco</b> {n}" for n in range(${BYSTANDERS})], [])`;

const BULK_STATE = `
result = col.db.all("""select n.id, n.flds, n.tags, c.id, d.name, c.type, c.queue, c.due, c.ivl
    from notes n join cards c on c.nid = n.id join decks d on d.id = c.did where n.tags like '% bulk %' order by c.id""")`;

async function main(): Promise<void> {
  const base = tempFolder();
  unpackAddon(base);
  let anki = await launchDesktop(base);
  const cards: number[] = await anki.python(SEED);
  const original = await anki.python(BULK_STATE);
  const env = {
    ...{ ANKI_BASE: base, ANKI_LINK: 'addon', ANKIMCP_HOME: tempFolder(), PORT: String(await freePort()) },
    ANKIMCP_BROWSER: process.env.CHROMIUM_PATH ?? installedBrowser(),
  };
  let server = await launchHttp({ env });
  const connect = () => connectClient(new StreamableHTTPClientTransport(new URL(server.origin)));
  const ledger = new Ledger();
  const readings = { scripted: 0, 'plain, with a warning': 0, 'plain, in silence': 0 };
  let isOver = false;

  const KILLS: Record<string, () => Promise<unknown>> = {
    server: async () => (server = await server.stop('SIGKILL').then(() => launchHttp({ env }))),
    Anki: async () => (anki = await anki.stop().then(() => launchDesktop(base))),
    browser: () => Promise.resolve(childrenOf(server.child.pid!).map((pid) => process.kill(pid, 'SIGKILL'))),
  };

  async function standBy(client: TestClient, card: number): Promise<void> {
    const note = { deckName: 'Default', modelName: 'Basic', allowDuplicate: true };
    while (!isOver) {
      const Front = `soak-${card}-${ledger.calls}`;
      await ledger.write(client, 'addNote', Front, { ...note, fields: { Front, Back: 'b' } });
      await ledger.write(client, 'rate_card', card, { card_id: card, rating: 3 });
      const shown = (await client.call('present_card', { card_id: card }).catch(() => undefined))?.card;
      const plain = shown?.warning ? 'plain, with a warning' : 'plain, in silence';
      if (shown) readings[shown.front.includes('___') ? 'scripted' : plain]++;
      await sleep(500);
    }
  }

  /** The newest change that is neither a bystander's nor an undo. */
  async function latestBulkChange(client: TestClient): Promise<string | undefined> {
    const { changes } = await client.call('list_changes', { limit: 500 });
    return changes.find(({ summary }: any) => !/^(Undid|Rated)|soak-/.test(summary))?.changeId;
  }

  const client = await connect();
  const bystanders = await Promise.all(cards.map(connect));
  const working = Promise.all(cards.map((card, i) => standBy(bystanders[i]!, card)));
  const tally = new Map(Object.keys(KILLS).map((victim) => [victim, { kills: 0, cut: 0, wrong: 0 }]));
  try {
    for (let round = 0; round < rounds; round++) {
      const [tool, args] = BULK[round % BULK.length]!;
      const [victim, kill] = Object.entries(KILLS)[round % 3]!;
      const counts = tally.get(victim)!;
      const callAndKill = async (name: string, input: object) => {
        const killing = sleep(Math.random() * KILL_WINDOW_MS).then(kill);
        const [outcome] = await Promise.all([ledger.attempt(client, name, input), killing]);
        counts.kills++;
        if (outcome !== 'acknowledged') counts.cut++;
        return outcome;
      };
      const isAsItWas = async () => isDeepStrictEqual(await anki.python(BULK_STATE), original);

      const earlier = await latestBulkChange(client);
      const outcome = await callAndKill(tool, args);
      // A write takes its turn, so after this one the cut call has nothing more under way.
      await client.call('set_flag', { cards, flag: 0 });
      const isMisreported = outcome === 'acknowledged' && (await isAsItWas());
      const change_id = await latestBulkChange(client);
      if (change_id !== earlier) {
        await callAndKill('undo_change', { change_id, force: true });
        await client.raw('undo_change', { change_id, force: true });
      }
      if (isMisreported || !(await isAsItWas())) {
        counts.wrong++;
        process.exitCode = 1;
        console.error(
          `Round ${round}: ${tool} was ${outcome} with ${victim} killed, and is not as it should be.`,
        );
        break;
      }
    }
    isOver = true;
    await working;
    ledger.report(`${ledger.calls} calls`, ['addNote', 'rate_card'], new Map(await writesIn(anki)));
    const header = ['Killed', 'Kills', 'Calls cut short', 'Not restored by undo'];
    const killed = [...tally].map(([victim, counts]) => [victim, ...Object.values(counts).map(String)]);
    printTable(`Changes of ${NOTES} notes; then ${residentMib(server.child.pid!)} MiB`, header, killed);
    printTable('Readings of a card with scripts', Object.keys(readings), [
      Object.values(readings).map(String),
    ]);
    if (readings['plain, in silence'] > 0 || readings.scripted === 0) process.exitCode = 1;
  } finally {
    isOver = true;
    await Promise.all([client, ...bystanders].map((each) => each.client.close()));
    await Promise.all([server.stop(), anki.stop()]);
  }
}

function childrenOf(pid: number): number[] {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([own, parent]) => (parent === pid ? [own!] : []));
}

void main();
