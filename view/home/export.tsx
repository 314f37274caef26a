import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RequestFor } from '../../src/features/views/protocol';
import type { Ask } from '../hosts/host';
import { download } from './files';
import { inOwnTab } from './navigation';
import { Choice, Sheet } from './parts';
import { counted, Failure, useWork } from './work';

type Format = RequestFor<'export'>['format'];

const FORMATS: [Format, title: string, about: string][] = [
  ['apkg', 'Anki deck (.apkg)', 'With due dates and reviews. For Anki, or as a backup'],
  ['csv', 'Spreadsheet (.csv)', 'Only the text'],
  ['markdown', 'Markdown (.md)', 'Only the text'],
];

interface Props {
  ask: Ask;
  /** The search whose cards are exported, and how many they are. */
  q: string;
  total: number;
  onClose: () => void;
}

export function ExportSheet({ ask, q, total, onClose }: Props): VNode {
  const [saved, setSaved] = useState<{ where: string; message?: string }>();
  const work = useWork();

  const save = async (format: Format): Promise<typeof saved> => {
    // A chat's sandbox allows no download, so there the file stays on the server's computer.
    const exported = await ask('export', { q, format, isKept: !inOwnTab() });
    if (inOwnTab()) await download(ask, exported);
    return { where: exported.name, message: exported.message };
  };

  return (
    <Sheet title={`Export ${counted(total, q ? 'matching card' : 'card')}`} onClose={onClose}>
      {FORMATS.map(([format, title, about]) => (
        <Choice
          key={format}
          title={title}
          disabled={work.busy}
          onPress={() => work.run(() => save(format).then(setSaved))}
        >
          {about}
        </Choice>
      ))}
      <Failure of={work} />
      <div role="status">
        {saved && !work.busy && !work.failure && (
          <p class="outcome">
            <b>Exported as {saved.where}</b> {saved.message}
          </p>
        )}
      </div>
    </Sheet>
  );
}
