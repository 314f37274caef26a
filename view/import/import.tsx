import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { RequestFor } from '../../src/features/views/protocol';
import { Button } from '../parts/buttons';
import { mention, undoing } from '../home/changes';
import { upload } from '../app/files';
import { ImportOptions } from './options';
import { Findings, joined, type Report, ReportRemarks } from './report';
import type { PageProps } from '../home/page';
import { BothWays, FileChoice, Heading } from '../home/parts';
import { counted, Failure, useWork } from '../home/work';

type Request = Omit<RequestFor<'import'>, 'dryRun'>;

export function Import(props: PageProps): VNode {
  const { file, go, takeFile } = props;
  return (
    <>
      <Heading onBack={() => go('add')}>{file?.name ?? 'Import a file'}</Heading>
      {file ? (
        <FileImport key={keyOf(file)} {...props} file={file} />
      ) : (
        <section class="page">
          <FileChoice onFile={takeFile} />
        </section>
      )}
    </>
  );
}

const keys = new WeakMap<File, number>();

/** Another choice of file starts afresh, even under the same name. */
function keyOf(file: File): number | undefined {
  if (!keys.has(file)) keys.set(file, performance.now());
  return keys.get(file);
}

/** Shows what a file would add, and adds it only when asked. */
function FileImport({ view, ask, study, changes, file, takeFile }: PageProps & { file: File }): VNode {
  const [request, setRequest] = useState<Request>();
  const [report, setReport] = useState<Report>();
  const [isDone, setDone] = useState(false);
  const [activity, setActivity] = useState('');
  const work = useWork();

  const rehearse = async (next: Request): Promise<void> => {
    setRequest(next);
    setActivity('Reading…');
    try {
      setReport(await ask('import', { ...next, dryRun: true }));
    } catch (error) {
      // An earlier reading no longer shows what would be added.
      setReport(undefined);
      throw error;
    }
  };
  useEffect(() => {
    const show = (share: number): void => setActivity(`Sending… ${Math.round(share * 100)}%`);
    work.run(async () => rehearse({ id: await upload(ask, file, show), name: file.name }));
  }, []);

  const add = async (chosen: Request): Promise<void> => {
    const parts: Report[] = [];
    setActivity('Adding…');
    try {
      do {
        parts.push(await ask('import', { ...chosen, dryRun: false }));
        setActivity(`Adding… ${counted(parts.at(-1)?.remaining ?? 0, 'note')} to go`);
      } while (parts.at(-1)?.remaining);
      setReport(parts.reduce(joined));
      setDone(true);
    } finally {
      const created = parts.reduce((sum, part) => sum + part.created, 0);
      const undoAll = undoing(view.host, ...parts.map(({ changeId }) => changeId));
      const undo = undoAll && ((): Promise<void> => undoAll().then(() => setDone(false)));
      if (created > 0) changes.add({ text: `Imported ${mention(file.name)}.`, undo });
    }
  };

  const steer = (choices: Partial<Request>): void =>
    request && work.run(() => rehearse({ ...request, ...choices }));
  const hasCards = report !== undefined && (report.created > 0 || Boolean(report.remaining));
  return (
    <>
      <section class="page" aria-busy={work.busy}>
        {!report && work.busy && <p class="quiet">{activity}</p>}
        <Failure of={work} />
        {report && <Findings report={report} isDone={isDone} />}
        {report && !isDone && !report.read.format.includes('pkg') && (
          <BothWays checked={request?.reversed ?? false} onChange={(reversed) => steer({ reversed })} />
        )}
        {request && !isDone && (report ?? work.failure ?? request.steering) && (
          <ImportOptions
            fileName={file.name}
            header={report?.read.header}
            isOpen={!report || report.failed > report.created || request.steering !== undefined}
            disabled={work.busy}
            onApply={(steering) => steer({ steering })}
          />
        )}
        {report && <ReportRemarks report={report} isDone={isDone} />}
        {!work.busy && !hasCards && <FileChoice onFile={takeFile} />}
      </section>
      {request && hasCards && (
        <div class="answers">
          {isDone ? (
            <Button class="primary" onPress={() => study({ source: 'store', deck_name: onlyDeckOf(report) })}>
              Study now
            </Button>
          ) : (
            <Button class="primary" disabled={work.busy} onPress={() => work.run(() => add(request))}>
              {work.busy ? activity : `Add ${report.remaining ? 'the cards' : counted(report.cards, 'card')}`}
            </Button>
          )}
        </div>
      )}
    </>
  );
}

const onlyDeckOf = ({ decks }: Report): string | undefined => (decks.length === 1 ? decks[0] : undefined);
