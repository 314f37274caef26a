import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { DROPPABLE, dropProblem } from '../../src/features/views/file-limits';
import { ask, host } from '../app/client';
import { upload } from '../app/files';
import { useWork } from '../app/work';
import { DropZone, FileChoice } from '../parts/files';
import { Failure } from '../parts/forms';
import { Heading } from '../parts/frame';

interface Arrival {
  name: string;
  path: string;
  isTold: boolean;
}

/** Hands a document or picture to the assistant, which cannot pass on what is attached in the chat. */
export function Drop(): VNode {
  const sending = useSignal({ name: '', share: 0 });
  const arrivals = useSignal<Arrival[]>([]);
  const work = useWork();

  const send = (file: File): void =>
    work.run(async () => {
      const { name, size } = file;
      const problem = dropProblem(name);
      if (problem) throw new Error(problem);
      const id = await upload(file, (share) => (sending.value = { name, share }));
      const { path } = await ask('drop', { id, name, size });
      arrivals.value = [{ name, path, isTold: await tellAssistant(path) }, ...arrivals.value];
    });

  return (
    <>
      <Heading title="Give the assistant a file" />
      <section class="page">
        {work.busy.value ? (
          <label class="field">
            Sending {sending.value.name}… {Math.round(sending.value.share * 100)}%
            <progress value={sending.value.share} />
          </label>
        ) : (
          <FileChoice title="Choose or drop a file" accept={DROPPABLE.join(',')} onFile={send}>
            A PDF, slides, a book, subtitles, a list or a picture
          </FileChoice>
        )}
        <Failure problem={work.problem.value} />
        {arrivals.value.map(({ name, path, isTold }) => (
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
      <DropZone
        words={work.busy.value ? 'Wait for this one to arrive' : 'Drop the file to send it'}
        onFile={send}
      />
    </>
  );
}

/** A message starts the assistant's turn. Where the chat takes none, it learns of the file with the next one. */
async function tellAssistant(path: string): Promise<boolean> {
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
