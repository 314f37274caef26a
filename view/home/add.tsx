import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { GAP_OPENING } from '../../src/content/cloze';
import { Button } from '../screens/parts';
import { mention, undoing } from './changes';
import type { PageProps } from './page';
import { BothWays, FileChoice, Heading, SideFields } from './parts';
import { callTool, counted, Failure, useWork, type Written } from './work';

const BLANK = { front: '', back: '' };

export function Add({ view: { host }, changes, takeFile }: PageProps): VNode {
  const [sides, setSides] = useState(BLANK);
  const [reversed, setReversed] = useState(false);
  const page = useRef<HTMLElement>(null);
  const work = useWork();
  const isWhole = sides.front.trim() !== '' && (sides.back.trim() !== '' || GAP_OPENING.test(sides.front));

  const add = (): void => {
    if (!isWhole) return;
    work.run(async () => {
      const request = { cards: [sides], reversed };
      const { created, changeId, warning } = await callTool<Written & { created: number }>(
        host,
        'add_cards',
        request,
      );
      if (created === 0) throw new Error('You already have that card.');
      const what = created === 1 ? mention(sides.front) : counted(created, 'card');
      changes.add({ text: `Added ${what}. ${warning ?? ''}`.trim(), undo: undoing(host, changeId) });
      setSides(BLANK);
      page.current?.querySelector('textarea')?.focus();
    });
  };

  return (
    <>
      <Heading>Add cards</Heading>
      <section class="page" ref={page}>
        <SideFields sides={sides} onChange={setSides} onSubmit={add} />
        <BothWays checked={reversed} onChange={setReversed} />
        <Failure of={work} />
        <Button class="primary" disabled={!isWhole || work.busy} onPress={add}>
          Add card
        </Button>
        <p class="hint">
          To fill in a blank, leave the back empty and write: <code>{'{{c1::Lima}} is in Peru'}</code>
        </p>
        <hr />
        <FileChoice onFile={takeFile} />
      </section>
    </>
  );
}
