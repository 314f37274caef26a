import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { go } from '../app/address';
import { ask } from '../app/client';
import { revision } from '../app/collections';
import { upload } from '../app/files';
import { useWork } from '../app/work';
import { fileToImport } from '../parts/files';
import { Failure, SourceChoice } from '../parts/forms';
import { Heading } from '../parts/frame';
import { Done, type Finished } from './done';
import { job, PASTED_NAME, setPastedText } from './job';
import { Preview } from './preview';
import { Start } from './start';
import { reworded } from './words';

/** Takes a file or pasted text, shows what it would add, and adds it when asked. */
export function Import(): VNode {
  const sending = useSignal({ name: '', share: 0 });
  const finished = useSignal<Finished>();
  const work = useWork();
  const isSending = work.busy.value;

  const startAfresh = (): void => {
    const { id } = job.peek() ?? {};
    if (id) void ask('discard', { id }).catch(() => undefined);
    job.value = finished.value = undefined;
  };
  useEffect(() => {
    const file = fileToImport.value;
    if (!file || isSending) return;
    fileToImport.value = undefined;
    startAfresh();
    work.run(async () => {
      const id = await upload(file, (share) => (sending.value = { name: file.name, share }));
      job.value = { id, name: file.name, choices: {} };
    });
  }, [fileToImport.value, isSending]);

  const finish = (result: Finished): void => {
    // Another file may have been dropped meanwhile.
    if (job.peek()?.id !== result.job.id) return;
    [finished.value, job.value] = [result, undefined];
    if (result.job.name === PASTED_NAME) setPastedText('');
  };
  // The only change that can follow on this page is the import's Undo, which brings its choices back.
  useEffect(() => {
    if (finished.value && finished.value.revision !== revision.value)
      [job.value, finished.value] = [finished.value.job, undefined];
  }, [revision.value]);

  const name = (job.value ?? finished.value?.job)?.name;
  return (
    <>
      <Heading
        title={name?.replace(PASTED_NAME, 'Pasted text') ?? 'Import'}
        onBack={name ? startAfresh : () => go('/add')}
      >
        {!finished.value && <SourceChoice />}
      </Heading>
      <Failure problem={reworded(work.problem.value)} />
      {isSending ? (
        <section class="page">
          <label class="field">
            Sending {sending.value.name}… {Math.round(sending.value.share * 100)}%
            <progress value={sending.value.share} />
          </label>
        </section>
      ) : finished.value ? (
        <Done {...finished.value} onMore={startAfresh} />
      ) : job.value ? (
        <Preview key={job.value.id} job={job.value} onFinish={finish} onCancel={startAfresh} />
      ) : (
        <Start />
      )}
    </>
  );
}
