import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { onFiles } from '../card/brought-files';
import { Main as Messages } from '../parts/frame';
import type { Approval } from './approval';
import { DraftScreen } from './draft-screen';

export function Screen({ view }: { view: Approval }): VNode {
  useLayoutEffect(
    () =>
      onFiles((file, target) =>
        view.addPicture(file, target.closest<HTMLElement>('[data-field]')?.dataset.field),
      ),
    [],
  );
  return (
    <main tabIndex={-1} aria-busy={view.busy}>
      {contentOf(view)}
      <Messages notice={view.notice} failure={view.failure} />
    </main>
  );
}

function contentOf(view: Approval): VNode {
  const { outcome, drafts, shown } = view;
  if (outcome) {
    return (
      <div class="panel centred">
        <h1 dir="auto">{outcome.headline.replaceAll('::', ' › ')}</h1>
        {outcome.remarks.map((remark) => (
          <p key={remark}>{remark}</p>
        ))}
        <p class="quiet">To change your mind, tell the assistant.</p>
      </div>
    );
  }
  if (drafts && shown) return <DraftScreen view={view} drafts={drafts} shown={shown} />;
  return <p class="panel centred">{view.failure ? '' : 'Loading…'}</p>;
}
