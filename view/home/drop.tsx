import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { DROPPABLE, dropProblem } from '../../src/features/views/file-limits';
import type { Host } from '../hosts/host';
import { upload } from './files';
import type { PageProps } from './page';
import { FileChoice, Heading } from './parts';
import { Failure, useWork } from './work';

interface Arrival {
  name: string;
  path: string;
  isTold: boolean;
}

/** Hands a document or picture to the assistant, which cannot pass on what is attached in the chat. */
export function Drop({ view, ask, file, takeFile }: PageProps): VNode {
  const [share, setShare] = useState(0);
  const [sending, setSending] = useState<File>();
  const [arrivals, setArrivals] = useState<Arrival[]>([]);
  const work = useWork();

  const send = async (chosen: File): Promise<void> => {
    const { name, size } = chosen;
    setSending(chosen);
    const problem = dropProblem(name);
    if (problem) throw new Error(problem);
    const { path } = await ask('drop', { id: await upload(ask, chosen, setShare), name, size });
    const isTold = await tell(view.host, path);
    setArrivals((earlier) => [{ name, path, isTold }, ...earlier]);
  };
  // A file that is dropped during an upload waits for its end.
  useEffect(() => {
    if (!file || work.busy) return;
    takeFile(undefined);
    work.run(() => send(file));
  }, [file, work.busy]);

  return (
    <>
      <Heading>Give the assistant a file</Heading>
      <section class="page" aria-busy={work.busy}>
        {work.busy ? (
          <label class="field">
            Sending {sending?.name}… {Math.round(share * 100)}%
            <progress value={share} />
          </label>
        ) : (
          <FileChoice title="Choose or drop a file" accept={DROPPABLE.join(',')} onFile={takeFile}>
            A PDF, slides, a book, subtitles, a list or a picture
          </FileChoice>
        )}
        <Failure of={work} />
        {arrivals.map(({ name, path, isTold }) => (
          <p key={path} role="status">
            <b dir="auto">{name}</b> has arrived.{' '}
            {isTold ? (
              'The assistant has been told.'
            ) : (
              <>
                Tell the assistant that it is at <code>{path}</code>
              </>
            )}
          </p>
        ))}
      </section>
    </>
  );
}

/** A message starts the assistant's turn. Where the chat takes none, it learns of the file with the next one. */
async function tell(host: Host, path: string): Promise<boolean> {
  const text = `I have given you a file. Its path for the ankimcp tools is ${JSON.stringify(path)}.`;
  for (const way of [host.say?.bind(host), host.inform?.bind(host)]) {
    if (
      await way?.(text).then(
        () => true,
        () => false,
      )
    )
      return true;
  }
  return false;
}
