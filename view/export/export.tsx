import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import type { RequestFor, Source } from '../../src/features/views/protocol';
import { inOwnTab } from '../app/appearance';
import { ask } from '../app/client';
import { download } from '../app/files';
import { inPlainWords } from '../app/plain-words';
import { useWork } from '../app/work';
import { Choice } from '../parts/buttons';
import { Failure } from '../parts/forms';
import { Sheet } from '../parts/frame';

type Format = RequestFor<'export'>['format'];

const FORMATS: [Format, title: string, about: string][] = [
  ['apkg', 'Anki deck (.apkg)', 'With due dates and reviews. For Anki, or as a backup'],
  ['csv', 'Spreadsheet (.csv)', 'Only the text'],
  ['markdown', 'Markdown (.md)', 'Only the text'],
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
  const save = async (format: Format): Promise<void> => {
    saved.value = undefined;
    // A chat's sandbox allows no download, so there the file stays on the server's computer.
    const exported = await ask('export', { source, query, format, isKept: !inOwnTab });
    if (inOwnTab) await download(exported);
    saved.value = exported;
  };
  return (
    <Sheet title={title} onClose={onClose}>
      {FORMATS.map(([format, name, about]) => (
        <Choice
          key={format}
          title={name}
          disabled={work.busy.value}
          onPress={() => work.run(() => save(format))}
        >
          {about}
        </Choice>
      ))}
      <Failure problem={work.problem.value} />
      <div role="status">
        {saved.value && (
          <p class="outcome">
            <b>Exported as {saved.value.name}</b> {inPlainWords(saved.value.message ?? '', '')}
          </p>
        )}
      </div>
    </Sheet>
  );
}
