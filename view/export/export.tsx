import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { RequestFor, Source } from '../../src/features/views/protocol';
import { inOwnTab } from '../app/appearance';
import { ask } from '../app/client';
import { download } from '../app/files';
import { useWork } from '../app/work';
import { inImportWords, reworded } from '../import/words';
import { Choice } from '../parts/buttons';
import { Failure } from '../parts/forms';
import { Sheet } from '../parts/frame';

type Kind = Pick<RequestFor<'export'>, 'format' | 'history'>;

const KINDS: [Kind, title: string, about: string][] = [
  [{ format: 'apkg' }, 'Anki deck (.apkg)', 'With due dates and reviews. For Anki, or as a backup'],
  [{ format: 'apkg', history: false }, 'Deck to share (.apkg)', 'Every card as new, without your reviews'],
  [{ format: 'xlsx' }, 'Spreadsheet (.xlsx)', 'A table of the plain text, for Excel, Numbers or Sheets'],
  [{ format: 'csv' }, 'Text for Anki (.csv)', 'With its formatting, in the form that Anki imports'],
  [{ format: 'markdown' }, 'Markdown (.md)', 'Questions and answers, for a text editor'],
];

interface Props {
  title: string;
  source: Source;
  /** The search whose notes are exported. */
  query: string;
  onClose: () => void;
}

export function ExportSheet({ title, source, query, onClose }: Props): VNode {
  const saved = useSignal<{ name: string; message?: string }>();
  const work = useWork();
  // In a small window it lies below the choices, out of sight.
  const outcome = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (saved.value ?? work.problem.value) outcome.current?.scrollIntoView({ block: 'nearest' });
  }, [saved.value, work.problem.value]);
  const save = async (kind: Kind): Promise<void> => {
    saved.value = undefined;
    // A chat's sandbox allows no download, so there the file stays on the server's computer.
    const exported = await ask('export', { source, query, ...kind, isKept: !inOwnTab });
    if (inOwnTab) await download(exported);
    saved.value = exported;
  };
  return (
    <Sheet title={title} onClose={onClose}>
      <div class="export-kinds">
        {KINDS.map(([kind, name, about]) => (
          <Choice
            key={name}
            title={name}
            disabled={work.busy.value}
            onPress={() => work.run(() => save(kind))}
          >
            {about}
          </Choice>
        ))}
      </div>
      <Failure problem={reworded(work.problem.value)} />
      <div role="status" ref={outcome}>
        {saved.value && (
          <p class="outcome">
            <b>Exported as {saved.value.name}</b> {inImportWords(saved.value.message ?? '', '')}
          </p>
        )}
      </div>
    </Sheet>
  );
}
