import { createHash } from 'node:crypto';
import { sortBy } from 'es-toolkit';
import { onOwnActions, target } from '../../support/anki';
import { writingTools } from '../../support/catalogue';
import { type Case, toolOf } from './case';
import { type Cell, play, type Played } from './cell';
import { DEEDS } from './person';
import { isExposed, type Request } from './server';
import { startWorld, type World } from './world';

/** `all`, or a list of tools, cases or cells. Without it, a few cells of each case run. */
const WANTED = process.env.FAULTS?.split(',');
const SEED = process.env.FAULTS_SEED ?? '1';
const SAMPLE = 3;
const HOUR_MS = 3_600_000;

const startsWith = (name: string, start: string) =>
  `${name}/`.replace(':', '/').startsWith(`${start}/`.replace(':', '/'));

function faultsAt(its: Case, { place, actions }: Request): Cell['fault'][] {
  const writes = actions.some((action) => action.writes);
  const inAnki = place === 'anki';
  // To refuse a read is to fail it, but a backup that Anki refuses has a path of its own.
  const refusable = actions.flatMap(({ name, writes }, action) =>
    inAnki && (writes || name.startsWith('export')) ? { kind: 'refused' as const, action } : [],
  );
  return [
    ...(isExposed({ place, actions }) || its.takesAnyStep ? [] : DEEDS.map((kind) => ({ kind }))),
    ...refusable,
    { kind: 'fails' },
    // The store's driver repeats a read by itself.
    ...(inAnki || writes ? [{ kind: 'lost' as const }] : []),
    // Around a read, both kills leave the same.
    ...(writes ? [{ kind: 'killed-before' as const }] : []),
    { kind: 'killed-after' },
  ];
}

function cellsOf(its: Case, { requests }: Played) {
  const all = (['call', 'undo'] as const).flatMap((phase) =>
    requests[phase].flatMap((request, at) =>
      faultsAt(its, request).map((fault) => {
        const label = fault.kind === 'refused' ? `refused-${fault.action}` : fault.kind;
        return { name: [its.name, phase, at, label].join('/'), phase, at, fault };
      }),
    ),
  );
  if (WANTED)
    return all.filter(({ name }) => WANTED.some((each) => each === 'all' || startsWith(name, each)));
  return sortBy(all, [
    ({ name }) =>
      createHash('sha1')
        .update(SEED + name)
        .digest('hex'),
  ]).slice(0, SAMPLE);
}

function report(name: string, { problems, story }: Played) {
  const told = story.map(({ tool, ending: { requests, error, data } }) => {
    const sent = requests.map(({ actions }, at) => `${at} ${actions.map((each) => each.name).join('+')}`);
    return `  ${tool} sent: ${sent.join(', ')}\n    and gave: ${error ?? JSON.stringify(data) ?? 'nothing, being killed'}`;
  });
  return [`FAULTS=${name}`, ...problems.map((problem) => `  ${problem}`), ...told].join('\n');
}

/** Declares one test for each case, which runs its cells and names those that fail. */
export function testFaults(cases: Case[], environment?: () => Promise<Record<string, string>>) {
  const chosen = cases.filter(
    ({ name }) =>
      WANTED?.some((each) => each === 'all' || startsWith(name, each) || startsWith(each, name)) ?? true,
  );
  const count = { cells: 0, unreached: 0 };
  let world: World;
  beforeAll(async () => void (world = await startWorld(await environment?.())));
  afterAll(async () => {
    if (WANTED)
      process.stderr.write(`${count.cells} cells, of which ${count.unreached} ended before their request\n`);
    await world?.stop();
  });

  async function run(its: Case) {
    const { unrecorded } = writingTools.find(({ name }) => name === toolOf(its))!;
    const isRecorded = !unrecorded && (onOwnActions || its.overAnkiConnect !== 'unrecorded');
    await world.reset('fixture');
    await its.prepare?.(world);
    await world.save('start');
    // A first call may ask things that the server then remembers.
    if (WANTED) await play(world, its, isRecorded);
    const clean = await play(world, its, isRecorded);
    if (!clean.data || clean.intended.length === 0) clean.problems.push('The call changes nothing.');
    if (clean.problems.length > 0) throw new Error(report(its.name, clean));

    const failures = [];
    for (const cell of cellsOf(its, clean)) {
      const played = await play(world, its, isRecorded, clean, cell);
      count.cells++;
      if (!played.isReached) count.unreached++;
      if (played.problems.length > 0) failures.push(report(cell.name, played));
    }
    if (failures.length > 0) throw new Error(`${failures.length} cells failed.\n\n${failures.join('\n\n')}`);
  }

  for (const its of cases) {
    const isBeyondLink = !onOwnActions && its.overAnkiConnect === 'impossible';
    const lacksWindow = its.needsWindow && !['addon', 'desktop'].includes(target);
    (chosen.includes(its) && !isBeyondLink && !lacksWindow ? it : it.skip)(its.name, () => run(its), HOUR_MS);
  }
}
