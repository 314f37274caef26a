import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedCard, StoreAccess } from '../../src/features/views/home-protocol';
import type { Host } from '../hosts/host';
import { Button } from '../screens/parts';
import { type Done, mention, undoing } from './changes';
import { Sheet, SideFields } from './parts';
import { callTool, Failure, useWork, type Written } from './work';

interface Props {
  host: Host;
  card: ListedCard;
  access: StoreAccess;
  /** In a sitting, which has its own way to suspend a card and to undo. */
  onlyText?: boolean;
  onDone: (done: Done) => void;
  onClose: () => void;
}

export function CardEditor({ host, card, access, onlyText, onDone, onClose }: Props): VNode {
  const before = { front: card.front, back: card.back, ...card.written };
  const [sides, setSides] = useState(before);
  const [isSure, setSure] = useState(access.canUndo);
  const work = useWork();
  const write = (tool: string, args?: object): Promise<Written> =>
    callTool(host, tool, { card_id: card.id, ...args });
  const finish = (verb: string, change: () => Promise<Done['undo']>): void =>
    work.run(async () => {
      const undo = await change();
      onDone({ text: `${verb} ${mention(sides.front)}.`, undo });
      onClose();
    });

  // Only a side that was changed is sent, so that an assistant's edit of the other stays.
  const edits = Object.entries(sides).filter(([side, text]) => text !== before[side as keyof typeof sides]);
  const canSave = edits.length > 0 && edits.every(([, text]) => text.trim() !== '');
  const save = (): void => {
    if (canSave)
      finish('Saved', async () =>
        undoing(host, (await write('edit_card', Object.fromEntries(edits))).changeId),
      );
  };
  const [toggle, toggleBack] = card.suspended
    ? ['unsuspend_card', 'suspend_card']
    : ['suspend_card', 'unsuspend_card'];
  // Undone by its opposite, which works in read-only mode too.
  const suspend = (): void =>
    finish(card.suspended ? 'Unsuspended' : 'Suspended', () =>
      write(toggle).then(() => () => write(toggleBack)),
    );
  const remove = (): void =>
    isSure
      ? finish('Deleted', async () => undoing(host, (await write('delete_card')).changeId))
      : setSure(true);

  return (
    <Sheet title={access.readOnly ? 'Card' : 'Edit card'} onClose={onClose}>
      <SideFields sides={sides} readOnly={access.readOnly} onChange={setSides} onSubmit={save} />
      <p class="hint">
        {card.status}. {access.readOnly ? 'The server is read-only.' : 'An edit keeps its schedule.'}
      </p>
      <Failure of={work} />
      <div class="actions">
        {!access.readOnly && !onlyText && (
          <Button class="danger" disabled={work.busy} onPress={remove}>
            {isSure && !access.canUndo ? 'Delete for good' : 'Delete'}
          </Button>
        )}
        {!onlyText && (
          <Button disabled={work.busy || edits.length > 0} onPress={suspend}>
            {card.suspended ? 'Unsuspend' : 'Suspend'}
          </Button>
        )}
        {!access.readOnly && (
          <Button class="primary" disabled={work.busy || !canSave} onPress={save}>
            Save
          </Button>
        )}
      </div>
    </Sheet>
  );
}
