import { type Case, toolOf } from './case';
import { aimAt, type Deed, DEEDS } from './person';
import type { Ending, Fault, Request } from './server';
import { differences, type State, tally } from './state';
import { doneBetween, leftovers, losses, personsLosses, strays, takenBy, untruths } from './verdicts';
import type { Clean, Meanwhile } from './verdicts';
import type { World } from './world';

/** One fault, at one request of the call or of its undo. */
export interface Cell {
  phase: 'call' | 'undo';
  at: number;
  fault: Exclude<Fault, { kind: 'waits' }> | { kind: Deed };
}

export interface Played extends Clean {
  problems: string[];
  /** Each call that was made, with its requests and its answer. */
  story: { tool: string; ending: Ending }[];
  requests: Record<Cell['phase'], Request[]>;
  /** False if the call ended before the cell's request. */
  isReached: boolean;
}

const isDeed = (kind: string): kind is Deed => DEEDS.includes(kind as Deed);

/** Makes the call and undoes it, as someone would who follows what the results say. With no cell, nothing goes wrong. */
export async function play(
  world: World,
  its: Case,
  isRecorded: boolean,
  clean?: Clean,
  cell?: Cell,
): Promise<Played> {
  await world.reset('start');
  // After a kill, the new server's first write asks more, which would shift the cell's request.
  if (isRecorded) await world.server.call('suspend', { query: 'cid:1', dry_run: true });
  const args = await its.args(world.fixture, world);
  const earlier = await changesIn(world);
  const before = await world.read();
  const story: Played['story'] = [];
  let person: Meanwhile | undefined;

  async function intervene(deed: Deed) {
    const from = await world.read();
    await world.act(deed, aimAt(clean!.intended, before, from));
    person = { from, to: await world.read() };
  }

  async function attempt(tool: string, given: object, phase?: Cell['phase']) {
    const { fault, at = 0 } = (cell && cell.phase === phase ? cell : {}) as Partial<Cell>;
    const kind = fault?.kind ?? '';
    const planned = isDeed(kind) ? { kind: 'waits', for: () => intervene(kind) } : fault;
    const ending = await world.server.attempt(tool, given, planned && { ...(planned as Fault), at });
    story.push({ tool, ending });
    return ending;
  }

  const called = await attempt(toolOf(its), args, 'call');
  const after = await world.read();
  const made = doneBetween(before, after, person);
  const model = clean ?? { before, intended: made, data: called.data };
  const problems = [
    ...losses(before, made, model.intended),
    ...strays(after),
    ...untruths(its, model, called, made, !person),
    ...(person ? personsLosses(person, after, takenBy(its, model)) : []),
  ];
  const requests: Played['requests'] = { call: called.requests, undo: [] };

  if (isRecorded) {
    const changeId = (await changesIn(world)).find((id) => !earlier.includes(id));
    if (changeId) requests.undo = await undo(changeId);
    else problems.push(...verdictOn(await settled()));
  }
  const isReached = !cell || cell.at < requests[cell.phase].length;
  return { before, intended: made, data: called.data, problems, story, requests, isReached };

  async function undo(changeId: string) {
    const plain = { change_id: changeId };
    const [tool, given] = (called.data && its.undo?.(changeId)) ?? ['undo_change', plain];
    const hadActed = Boolean(person);
    const first = await attempt(tool, given, 'undo');
    const isCutShort = cell?.phase === 'undo' && !person && (!first.data || first.data.warning);
    if (cell?.phase === 'undo') {
      const undid = doneBetween(after, await world.read(), hadActed ? undefined : person);
      const meant = differences(after, before);
      problems.push(...losses(after, undid, meant).map((problem) => `By the undo. ${problem}`));
    }
    let last = isCutShort ? await attempt('undo_change', plain) : first;
    // Nobody would force an undo over work of their own.
    if (last.error && person) last = await attempt('undo_change', { ...plain, skip_changed: true });
    else if (last.error?.includes('force')) last = await attempt('undo_change', { ...plain, force: true });

    const undone = await settled();
    problems.push(...verdictOn(undone), ...miscounted(last, undone, hadActed));
    return first.requests;
  }

  /** A server clears away what a crash or a failure left before its next write, even one that changes nothing. */
  async function settled() {
    const state = await world.read();
    if (!Object.keys(state).some((thing) => thing.startsWith('deck ankimcp-temporary-'))) return state;
    await world.server.call('createDeck', { deckName: 'Default' });
    return world.read();
  }

  function verdictOn(state: State) {
    const said = story.map(
      ({ ending }) => ending.error ?? (ending.data?.warning ?? '') + (ending.data?.notice ?? ''),
    );
    return [
      ...strays(state),
      ...leftovers(before, state, said, person),
      ...(person ? personsLosses(person, state, () => false) : []),
    ].map((problem) => `After the undo. ${problem}`);
  }

  /** An undo that brings back or removes notes says how many. */
  function miscounted({ data }: Ending, undone: State, hadActed: boolean) {
    const did = tally(doneBetween(after, undone, hadActed ? undefined : person));
    const whole = did.added('note') + did.removed('note');
    const said = Number(/(\d+) notes?\b(?! type)/.exec(data?.restored)?.[1] ?? 0);
    const isOnlyTry = story
      .slice(1, -1)
      .every(({ ending }) => person && ending.error && !/journal/.test(ending.error));
    if (!data?.restored || !isOnlyTry || whole === 0 || said === whole) return [];
    return [`The undo counts ${data.restored}, but ${whole} notes came or went`];
  }
}

async function changesIn({ server }: World): Promise<string[]> {
  return (await server.call('list_changes')).changes.map(({ changeId }) => changeId);
}
