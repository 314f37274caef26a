import type { VNode } from 'preact';
import { failure } from '../app/messages';
import { inPlainWords } from '../app/plain-words';
import { deckTitle } from '../app/words';
import { Main } from '../parts/frame';
import { approval } from './approval';
import { DraftScreen } from './draft-screen';

export function Screen(): VNode {
  return (
    <Main>
      <Content />
    </Main>
  );
}

function Content(): VNode {
  const [outcome, drafts, shown] = [approval.outcome.value, approval.drafts.value, approval.shown.value];
  if (outcome) {
    return (
      <div class="panel centred">
        <h1 dir="auto">{deckTitle(outcome.headline)}</h1>
        {outcome.remarks.map((remark) => (
          <p key={remark}>{inPlainWords(remark, '')}</p>
        ))}
        <p class="quiet">To change your mind, tell the assistant.</p>
      </div>
    );
  }
  if (drafts && shown) return <DraftScreen drafts={drafts} shown={shown} />;
  return <p class="panel centred">{failure.value ? '' : 'Loading…'}</p>;
}
