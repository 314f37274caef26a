import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { literal } from '../../src/collection/search';
import type { Imported } from '../../src/features/views/file-protocol';
import type { Source } from '../../src/features/views/protocol';
import { addressOf, go } from '../app/address';
import { Button } from '../parts/buttons';
import { sittings } from '../study/controller';
import { Findings, Remarks } from './findings';
import type { Job } from './job';

const FEW_DECKS = 5;

export interface Finished {
  job: Job;
  source: Source;
  report: Imported;
  /** The app's, just after the import. */
  revision: number;
}

export function Done({ job, source, report, onMore }: Finished & { onMore: () => void }): VNode {
  const { decks } = report;
  // A report lists only so many decks.
  const searched = decks.length > FEW_DECKS ? uniq(decks.map((deck) => deck.split('::')[0] ?? deck)) : decks;
  const q = searched.map((deck) => literal('deck', deck)).join(' or ');
  const study = (): void =>
    sittings.study(decks.length === 1 ? { source, deck_name: decks[0] } : { source, query: q });
  // The button that had the focus has gone.
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => page.current?.focus(), []);
  return (
    <section class="page imported" ref={page} tabIndex={-1} aria-label="Result">
      <Findings report={report} isDone />
      <Button class="primary" onPress={study}>
        Study now
      </Button>
      <div class="actions">
        <Button onPress={() => go(addressOf('/cards', { source, q }))}>
          Show the {decks.length > 1 ? 'decks' : 'deck'}
        </Button>
        <Button onPress={onMore}>Import more</Button>
      </div>
      <Remarks report={report} fileName={job.name} isDone />
    </section>
  );
}
