import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Replies } from '../../src/features/views/protocol';
import type { Controller } from '../controller';
import { askerOf } from '../hosts/host';
import { Tool } from '../screens/parts';
import { CardEditor } from './card-editor';
import { Sheet } from './parts';
import { Failure, useWork } from './work';

/** Mends the store card that is being studied, without leaving the sitting. */
export function EditTool({ view, card }: { view: Controller; card: number }): VNode {
  const [isOpen, setOpen] = useState(false);
  const [found, setFound] = useState<Replies['card']>();
  const work = useWork();
  const open = (): void =>
    work.run(async () => {
      setFound(undefined);
      setOpen(true);
      setFound(await askerOf(view.host, () => undefined)('card', { card }));
    });
  const close = (): void => setOpen(false);
  return (
    <>
      <Tool icon="edit" label="Edit" onPress={open} />
      {isOpen && found && (
        <CardEditor host={view.host} {...found} onlyText onDone={() => view.reload()} onClose={close} />
      )}
      {isOpen && work.failure && (
        <Sheet title="Edit card" onClose={close}>
          <Failure of={work} />
        </Sheet>
      )}
    </>
  );
}
